//! The real binary in a pseudo-terminal.
#![cfg(unix)]

use std::io::{Read, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::*;

/// Only a guard against hanging; nothing here measures speed.
const PATIENCE: Duration = Duration::from_secs(20);

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    parser: Arc<Mutex<vt100::Parser>>,
}

#[track_caller]
fn eventually(what: impl Fn() -> String, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "{}", what());
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn cells(count: u16) -> std::num::NonZeroU16 {
    count.try_into().unwrap()
}

impl Terminal {
    fn open(folder: &Folder, line: &str) -> Self {
        let pair = native_pty_system()
            .openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() })
            .unwrap();
        let mut command = CommandBuilder::new(BINARY);
        command.args(shlex::split(line).unwrap());
        command.cwd(folder.path(""));
        command.env("TERM", "xterm");
        command.env("LC_ALL", "C");
        let (child, parser) = (
            pair.slave.spawn_command(command).unwrap(),
            Arc::new(Mutex::new(vt100::Parser::new(cells(24), cells(80), 0))),
        );
        let (mut reader, fed) = (pair.master.try_clone_reader().unwrap(), parser.clone());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut bytes) {
                fed.lock().unwrap().process(&bytes[..length]);
            }
        });
        Self { keys: pair.master.take_writer().unwrap(), master: pair.master, child, parser }
    }

    fn text(&self) -> String {
        self.parser.lock().unwrap().screen().contents()
    }

    #[track_caller]
    fn press(&mut self, keys: &str, until: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        eventually(|| format!("no {until:?} in\n{}", self.text()), || self.text().contains(until));
        self
    }

    fn resize(&mut self, rows: u16, cols: u16) -> &mut Self {
        self.parser.lock().unwrap().screen_mut().set_size(cells(rows), cells(cols));
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Its exit status, once it has left the terminal as it found it.
    fn left(&mut self) -> u32 {
        let status = self.child.wait().unwrap().exit_code();
        let is_restored = || {
            let parser = self.parser.lock().unwrap();
            !parser.screen().alternate_screen() && !parser.screen().hide_cursor()
        };
        eventually(|| self.text(), is_restored);
        assert_has(
            &format!("{:?}", self.master.get_termios().unwrap().local_flags),
            &["ICANON", "ECHO"],
        );
        status
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

#[test]
fn a_whole_fight_with_enter_alone_and_an_undo() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "play troll --seed 1");
    terminal
        .press("", "Archer's turn")
        .press("", "To win: party >99%")
        .press("\r", "on whom?")
        .press("\r", "Berserker's turn");
    terminal.press("u", "135/135").press("r", "Berserker's turn");
    // The party's own tactics take 13 turns of its own.
    terminal
        .press(&"\r".repeat(2 * 12), "Winner: party")
        .press("", "Play again")
        .press("\r", "135/135");
    assert_eq!(terminal.press("q", "").left(), 0);
}

#[test]
fn it_follows_the_window_and_holds_a_crowd_with_wide_names() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "play --manual --lang ru --color never");
    terminal.press("", "Добавьте").press(":add 40 竜の戦士 hp=9 init=5\r:add Ёж\rn", "↓");
    terminal
        .resize(10, 30)
        .press("", "слишком мало")
        .resize(60, 140)
        .press("", "竜の戦士 39")
        .press("?", "Справка");
}

#[test]
fn a_kill_loses_no_move() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "play troll --save game.json");
    terminal.press("", "Archer's turn").press(":damage troll 35\r", "100/135");
    eventually(
        || "it was not saved".into(),
        || folder.read("game.json").contains("damage troll 35"),
    );
    terminal.signal("KILL");
    Terminal::open(&folder, "play game.json").press("", "100/135").press("u", "135/135");
}

#[test]
fn two_programs_on_one_save_keep_both_games() {
    let folder = Folder::new();
    folder.run_with("play troll --seed 1 --save game.json", "next\n");
    let mut terminal = Terminal::open(&folder, "play game.json");
    terminal.press("", "Berserker's turn");
    folder.run_with("play game.json", "damage troll 1\n");
    terminal.press(":damage troll 2\r", "saves/play-1.json");
    assert_has(&folder.read("game.json"), &["damage troll 1"]);
    assert_has(&folder.read("saves/play-1.json"), &["damage troll 2"]);
}

#[test]
fn the_terminal_is_restored_after_ctrl_c_and_a_signal() {
    let folder = Folder::new();
    assert_eq!(
        Terminal::open(&folder, "play").press("", "Turn order").press("\x03", "").left(),
        130
    );
    let mut terminal = Terminal::open(&folder, "play");
    terminal.press("", "Turn order").signal("TERM");
    assert_eq!(terminal.left(), 130);
}

#[test]
fn ctrl_c_in_an_animation_saves_the_last_whole_turn() {
    let folder = Folder::new();
    let mut terminal = Terminal::open(&folder, "simulate --seed 42 --animate-sort");
    assert_eq!(terminal.press("", "Δ>").press("\x03", "").left(), 130);
    let turn = serde_json::from_str::<serde_json::Value>(&folder.read("saves/battle.json"))
        .unwrap()["turn"]
        .clone();
    folder.out(&format!("simulate --seed 42 --turns {turn} --save whole.json"));
    assert_eq!(folder.read("saves/battle.json"), folder.read("whole.json"));
}

#[test]
fn a_terminal_that_hangs_up_ends_the_game() {
    let (folder, pair) = (Folder::new(), native_pty_system().openpty(PtySize::default()).unwrap());
    let mut command = CommandBuilder::new(BINARY);
    command.arg("play");
    command.cwd(folder.path(""));
    command.env("TERM", "xterm");
    let child = std::cell::RefCell::new(pair.slave.spawn_command(command).unwrap());
    pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 500]).unwrap();
    drop(pair);
    eventually(
        || format!("it runs on: {:?}", child.borrow_mut().kill()),
        || child.borrow_mut().try_wait().unwrap().is_some(),
    );
}
