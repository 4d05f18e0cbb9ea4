//! The binary, as a user runs it. Every test has a folder of its own.

mod abilities;
mod bestiaries;
mod camp;
mod frozen;
mod help;
mod heroes;
mod manual;
mod monsters;
mod odds;
mod play;
mod rosters;
mod saves;
mod scenarios;
mod screen;
mod series;
mod simulate;
mod solving;
mod suggest;
mod support;
mod table;
mod tables;
mod turn_orders;
mod weigh;
mod why;
