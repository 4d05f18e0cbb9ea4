//! Reads lines from standard input on a thread, so that Ctrl-C is noticed while waiting.

use std::io::{BufRead, IsTerminal, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use anyhow::Result;

use super::interrupt;
use super::output::Output;
use crate::parse::text::strip_colour_codes;

/// The rest of a longer line is dropped. No command comes near this length.
const MAX_LINE_BYTES: u64 = 1 << 16;

pub struct Input(Receiver<String>);

impl Input {
    pub fn new() -> Self {
        interrupt::install_handler();
        let (sender, lines) = sync_channel(0);
        std::thread::spawn(move || {
            let mut stdin = std::io::stdin().lock();
            loop {
                let mut line = Vec::new();
                let Ok(1..) = stdin.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)
                else {
                    return;
                };
                let is_cut = line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n");
                if is_cut && stdin.skip_until(b'\n').is_err()
                    || sender
                        .send(strip_colour_codes(&String::from_utf8_lossy(&line)).trim().into())
                        .is_err()
                {
                    return;
                }
            }
        });
        Self(lines)
    }

    /// Returns `None` at the end of input or after Ctrl-C. The prompt is shown only on a terminal.
    pub fn read_line(&self, out: &mut Output, prompt: &str) -> Result<Option<String>> {
        let typing = std::io::stdin().is_terminal() && !prompt.is_empty();
        out.raw(if typing { prompt } else { "" })?;
        out.flush()?;
        while !interrupt::requested() {
            match self.0.recv_timeout(Duration::from_millis(30)) {
                Ok(line) => return Ok(Some(line)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        out.raw(if typing { "\n" } else { "" })?;
        Ok(None)
    }
}
