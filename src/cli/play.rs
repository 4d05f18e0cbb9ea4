use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;

use super::options::{Saving, Seeding, as_argument, fresh_seed};
use super::source::{Changes, SOURCE_HELP, team_named};
use super::{Setting, WrongUsage};
use crate::dice::Seeded;
use crate::files::built_in;
use crate::files::save::{Keeper, Save, Slot};
use crate::files::source::Source;
use crate::play::{Control, Game};
use crate::scenario::Fight;
use crate::ui::console::{BattleFormat, Console};
use crate::ui::messages::say;
use crate::ui::output::{is_screen, notice};
use crate::ui::play::{Sitting, lines, parting, screen};

/// Fight a battle by hand, or referee one
///
/// Every move is saved: back to a save that was played by hand, or else to a new file under saves/.
#[derive(Args)]
#[command(after_help = "Example:
  turnorder play
  turnorder play boss --control all
  turnorder play --manual roster.csv")]
pub struct Play {
    #[arg(help = SOURCE_HELP)]
    source: Option<PathBuf>,
    /// The team that you lead, or all [default: party, or else the first]
    #[arg(long, value_name = "TEAM|all")]
    control: Option<String>,
    /// Referee real dice: nothing acts or rolls for itself. With no SOURCE it starts empty
    #[arg(long, conflicts_with = "control")]
    manual: bool,
    /// Line by line, with no full screen
    #[arg(long)]
    plain: bool,
    /// Text for people, or line by line as JSON, for a program [default: text]
    #[arg(long)]
    format: Option<BattleFormat>,
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    changes: Changes,
}

impl Play {
    pub(super) fn run(self, setting: &Setting) -> Result<()> {
        let messages = &setting.messages;
        let path = self.source.as_deref().unwrap_or(Path::new(built_in::FIRST_GAME));
        let source = match &self.source {
            Some(path) => Source::open(path)?,
            None if self.manual => Source::empty(),
            None => Source::built_in(built_in::FIRST_GAME)?,
        };
        let (mut game, own_slot) = self.game(setting, &source, path)?;
        let named =
            if let Source::Scenario(draft) = &source { &draft.scenario.bestiary[..] } else { &[] };
        // A referee's "Goblin" is not ours.
        if !game.now().fight.tables.refereed
            || !named.is_empty()
            || !self.changes.bestiaries.paths.is_empty()
        {
            game.bestiary
                .extend(self.changes.bestiaries.creatures(named, path)?.combatants.iter().cloned());
        }
        let is_own = |path: &PathBuf| own_slot.as_ref().is_some_and(|own| own.path == *path);
        let asked = self
            .saving
            .save
            .clone()
            .filter(|path| !is_own(path))
            .map(|path| Slot::new(path, self.saving.force));
        asked.as_ref().map_or(Ok(()), |slot| slot.check(&Save::of_game(&game)))?;
        let mut keeper = Keeper::new(asked.or(own_slot).filter(|_| !self.saving.no_save));
        let mut sitting = Sitting { messages, game, autosave: !self.saving.no_save, fresh_seed };
        if self.saving.save.is_some() {
            keeper.keep(&Save::of_game(&sitting.game))?;
        }
        let format = self.format.unwrap_or(BattleFormat::Text);
        if self.plain
            || format == BattleFormat::Jsonl
            || !std::io::stdin().is_terminal()
            || !is_screen()
        {
            lines::run(&mut sitting, &mut keeper, Console::new(format, setting.animate_sort))?;
        } else {
            let trouble;
            (keeper, trouble) = screen::run(&mut sitting, keeper)?;
            trouble.inspect(|text| notice(&say!(messages, "warning", text = text)));
        }
        parting(messages, &keeper, as_argument).inspect(|text| notice(text));
        Ok(())
    }

    /// With the file to write back to, if it is a game to go on with.
    fn game(
        &self,
        setting: &Setting,
        source: &Source,
        path: &Path,
    ) -> Result<(Game, Option<Slot>)> {
        let opened = self.changes.apply_as(source, path, self.manual)?;
        if !self.manual {
            opened.warn(&setting.messages);
        }
        let (Some(mut save), Source::Save(_, bytes)) = (opened.as_save(), source) else {
            let control = self.control(&opened.fight, None)?;
            return Ok((Game::start(Arc::new(opened.fight), self.seeding.seed(), control), None));
        };
        if let Some(seed) = self.seeding.given() {
            (save.seed, save.chance) = (seed, Seeded::new(seed));
        }
        let control =
            self.control(&opened.fight, save.history.as_ref().map(|history| &history.control))?;
        let slot =
            save.by_hand.then(|| Slot::opened(path.into(), self.saving.force, bytes.clone()));
        Ok((save.to_game(control), slot))
    }

    fn control(&self, fight: &Fight, saved: Option<&Control>) -> Result<Control> {
        let tables = &fight.tables;
        let team = match (self.control.as_deref(), saved) {
            (Some(_), _) if tables.refereed => bail!(WrongUsage(
                "this battle is refereed, so --control has nothing to choose".into()
            )),
            _ if tables.refereed => return Ok(Control::All),
            (Some(all), _) if all.eq_ignore_ascii_case("all") => return Ok(Control::All),
            (None, Some(saved)) => return Ok(saved.clone()),
            (name, _) => team_named(fight, name)?,
        };
        Ok(Control::Team(tables.team(team).name.clone()))
    }
}
