//! `--watch`: the observer, live on loopback.

use std::io::{self, IsTerminal};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::Result;
use crate::game::Game;
use crate::observer::Observer;
use crate::record::{Event, Sink};
use crate::{process, report, text};

/// The longest that the end of a run waits for open pages to fetch the result.
const GRACE: Duration = Duration::from_secs(3);

#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "watching")]
pub struct Args {
    /// Serve the observer on loopback while the tournament runs
    #[arg(long)]
    watch: bool,
    /// The port for --watch [default: any free one]
    #[arg(long, value_name = "N", requires = "watch")]
    watch_port: Option<u16>,
    /// Go on serving for this long after the end [default: until Ctrl-C on a terminal, else 0]
    #[arg(long, value_name = "SECONDS", requires = "watch")]
    linger: Option<u32>,
}

/// The observer of a run that is being watched.
pub struct Watcher {
    observer: Observer,
    linger: Option<u32>,
}

impl Args {
    pub fn is_wanted(&self) -> bool {
        self.watch
    }

    pub fn start(&self, game: &Game) -> Result<Option<Watcher>> {
        if !self.watch {
            return Ok(None);
        }
        let observer = Observer::live(game)?;
        serve(&observer, self.watch_port)?;
        Ok(Some(Watcher {
            observer,
            linger: self.linger,
        }))
    }
}

pub fn serve(observer: &Observer, port: Option<u16>) -> Result<()> {
    let address = observer.serve(port.unwrap_or(0))?;
    report::tell(&format!("watch at http://{address}/"));
    Ok(())
}

/// Says `notice` and waits. The work is done by now, so Ctrl-C is a normal end.
pub fn wait(notice: &str, time: Duration) {
    process::succeed_on_interrupt();
    report::tell(notice);
    thread::sleep(time);
}

impl Watcher {
    /// Goes on serving the page, if that was asked for. Called once the result is printed.
    pub fn linger(self) -> Result<()> {
        let has_audience = io::stdout().is_terminal() && io::stderr().is_terminal();
        match self.linger {
            None if has_audience => wait("the page is served until Ctrl-C", Duration::MAX),
            None | Some(0) => {
                let ended = Instant::now();
                while self.observer.is_followed() && ended.elapsed() < GRACE {
                    thread::sleep(Duration::from_millis(50));
                }
            }
            Some(seconds) => {
                let time = text::count(seconds, "more second");
                let notice = format!("the page is served for {time}, or until Ctrl-C");
                wait(&notice, Duration::from_secs(seconds.into()));
            }
        }
        Ok(())
    }
}

impl Sink for Watcher {
    fn event(&mut self, event: &Event) -> Result<()> {
        self.observer.event(event)
    }
}
