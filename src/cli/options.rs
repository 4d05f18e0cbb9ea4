//! Flags that several commands share.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::TypedValueParser;
use serde_json::json;

use crate::analysis::Budget;
use crate::dice::cards::ThreeCards;
use crate::dice::{Seed, SeededRng};
use crate::files::catalog::{Cache, Catalog};
use crate::files::page::PageFile;
use crate::record::Snapshot;
use crate::terms::word;
use crate::ui::interrupt;
use crate::ui::jsonl::merge_objects;
use crate::ui::messages::{Messages, tr};
use crate::ui::output::{Output, notice};
use crate::ui::report::{Block, Report, csv, html, terminal};
use crate::ui::text::{Style, escape};

#[derive(Args, Default)]
pub struct Seeding {
    /// The same seed gives the same result [default: a new one]
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    /// Take the seed from three drawn cards, like 7,10,6 or A,Q,K
    #[arg(long, global = true, value_name = "X,Y,Z", conflicts_with = "seed")]
    seed_cards: Option<ThreeCards>,
}

/// A random seed of 32 bits, which is short enough to type again.
pub fn fresh_seed() -> Seed {
    Seed(rand::random::<u32>().into())
}

impl Seeding {
    pub fn seed(&self) -> Seed {
        self.given().unwrap_or_else(fresh_seed)
    }

    pub fn given(&self) -> Option<Seed> {
        self.seed.map(Seed).or(self.seed_cards.map(ThreeCards::seed))
    }

    /// Makes a saved battle continue with the given seed, if there is one.
    pub fn reseed(&self, saved: Snapshot) -> Snapshot {
        let Some(seed) = self.given() else { return saved };
        Snapshot { seed, chance: SeededRng::new(seed), ..saved }
    }

    /// Explains how --seed-cards gave the seed; `None` without that flag.
    pub fn explanation(&self, messages: &Messages) -> Option<String> {
        let cards = self.seed_cards?;
        let names = cards.0.map(|rank| rank.to_string()).join(", ");
        Some(tr!(messages, "cards", cards = names, fraction = format!("{:.6}", cards.fraction())))
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Saving")]
pub struct Saving {
    /// Write the save here
    #[arg(long, value_name = "PATH")]
    pub save: Option<PathBuf>,
    /// Write no save
    #[arg(long, conflicts_with = "save")]
    pub no_save: bool,
    /// Replace even a file that is no save, or a battle played by hand
    #[arg(long)]
    pub force: bool,
}

#[derive(Args, Clone, Default)]
pub struct Bestiaries {
    /// Creatures for `from`, --vs and `add`, before those of the shelf and the built-in ones; repeatable
    #[arg(long = "bestiary", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    #[arg(skip)]
    cache: Arc<Mutex<Cache>>,
    #[arg(skip)]
    warning_count: Arc<AtomicUsize>,
}

impl Bestiaries {
    pub fn catalog(&self) -> Catalog<'_> {
        let Self { paths, cache, warning_count } = self;
        Catalog { paths, cache, show_warnings: print_file_warnings, warning_count }
    }
}

pub fn print_file_warnings(path: &Path, warnings: &[String], max: usize) {
    let path = path.display();
    for warning in warnings.iter().take(max) {
        notice(&format!("warning: {path}: {warning}"));
    }
    if warnings.len() > max {
        notice(&format!("warning: {path}: and {} more like these", warnings.len() - max));
    }
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum ReportFormat {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum TableFormat {
    #[default]
    Text,
    Json,
    Csv,
}

/// A fraction of 1, written like `70%` or `0.7`.
#[derive(Clone, Copy, Debug)]
pub struct Percent(pub f64);

impl FromStr for Percent {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().replace(',', ".");
        let (number, scale) =
            text.strip_suffix('%').map_or((text.as_str(), 1.0), |number| (number, 100.0));
        let fraction = number.trim().parse::<f64>().map(|number| number / scale).ok();
        fraction
            .filter(|fraction| (0.0..=1.0).contains(fraction))
            .map(Self)
            .ok_or("write a percentage with its sign, like 70%, or a fraction, like 0.7")
    }
}

impl Percent {
    pub fn precision(text: &str) -> Result<Self, &'static str> {
        let precision: Self = text.parse()?;
        if precision.0 < 1e-6 {
            Err("the finest is 0.0001%; for more, use --exact")
        } else {
            Ok(precision)
        }
    }
}

pub fn parse_mean(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().replace(',', ".").parse().ok();
    number.filter(|it| (0.0..=1e9).contains(it)).ok_or("write a number of 0 or more, like 4 or 0.5")
}

#[derive(Args)]
#[command(next_help_heading = "Computing")]
pub struct Threads {
    /// How many threads to use; a seed gives the same odds on any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Args)]
#[command(next_help_heading = "Computing")]
pub struct Memory {
    /// The memory that an exact answer may take, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Budget::DEFAULT_MIB, value_parser = clap::value_parser!(u32).range(1..))]
    budget: u32,
}

impl Threads {
    pub fn start(&self) -> Result<()> {
        let Some(threads) = self.threads else { return Ok(()) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().context("cannot start so many threads; give a lower --threads")
    }
}

impl Memory {
    pub fn budget(&self) -> Budget {
        Budget::mib(self.budget).with_extra_work()
    }
}

// The flags of every command that measures battles and reports on them.
#[derive(Args)]
pub struct Analysis {
    /// Text for people, JSON, or CSV
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Let --html replace a file that is no report; a copy of it is kept
    #[arg(long, requires = "html")]
    force: bool,
    #[command(flatten)]
    pub seeding: Seeding,
    #[command(flatten)]
    threads: Threads,
}

impl Analysis {
    /// Starts the threads. It validates --html first, so that a long computation is not wasted.
    pub fn start(&self) -> Result<()> {
        self.page().map_or(Ok(()), |page| page.check())?;
        self.threads.start()
    }

    pub fn prints_only_csv(&self) -> bool {
        self.format == TableFormat::Csv && self.html.is_none()
    }

    pub fn writes_a_page(&self) -> bool {
        self.html.is_some()
    }

    fn page(&self) -> Option<PageFile<'_>> {
        Some(PageFile { path: self.html.as_deref()?, force: self.force })
    }

    /// Prints the report, and also writes it as a page if --html was given.
    pub fn show(
        &self,
        report: &dyn Report,
        warnings: &[String],
        messages: &Messages,
    ) -> Result<()> {
        if interrupt::requested() {
            notice(&tr!(messages, "interrupted"));
        }
        let (blocks, mut out) = (report.blocks(), Output::new());
        self.write_html(&blocks, warnings, messages)?;
        match self.format {
            TableFormat::Text => terminal::render(&blocks, &mut out)?,
            TableFormat::Json => {
                out.json(&merge_objects(report.json(), json!({"warnings": warnings})))?
            }
            TableFormat::Csv => out.raw(&csv::render(&report.csv())?)?,
        }
        out.flush()
    }

    /// A page is read away from the terminal, so it repeats the warnings under its lead.
    fn write_html(&self, blocks: &[Block], warnings: &[String], messages: &Messages) -> Result<()> {
        let Some(page) = self.page() else { return Ok(()) };
        let paint = |text| Style::Warning.paint(tr!(messages, "warning", text = escape(text)));
        let warnings: Vec<_> = warnings.iter().map(|text| Block::Text(paint(text))).collect();
        let lead = blocks.iter().position(|block| matches!(block, Block::Lead(_)));
        let (head, rest) = blocks.split_at(lead.map_or(0, |index| index + 1));
        let blocks: Vec<_> = head.iter().chain(&warnings).chain(rest).collect();
        let copy = page.write(&html::render_page(&blocks, messages.language)?)?;
        announce_written(page.path, copy, messages);
        Ok(())
    }
}

/// `copy` is where the file that it replaced is kept.
pub fn announce_written(path: &Path, copy: Option<PathBuf>, messages: &Messages) {
    if let Some(copy) = copy {
        notice(&tr!(messages, "backup", path = copy.display().to_string()));
    }
    notice(&tr!(messages, "saved", path = path.display().to_string()));
}

/// A parser for a flag whose values are an enum's variants, so that the help lists them.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantArray + Into<&'static str> + FromStr<Err = strum::ParseError>,
    T: Copy + Send + Sync + 'static,
{
    let words = T::VARIANTS.iter().map(|variant| word(*variant));
    clap::builder::PossibleValuesParser::new(words).try_map(|word| word.parse())
}
