//! The `play` command: opens or resumes a game, and starts a front end.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail};
use clap::Args;

use super::options::{Bestiaries, Saving, Seeding, fresh_seed};
use super::source::{Changes, SOURCE_HELP, find_team, source_path};
use super::styles::{PlayFlags, search_warning};
use super::{Globals, WrongUsage};
use crate::analysis::search::QUICK_BUDGET;
use crate::analysis::styles::Styles;
use crate::dnd5e::edition::Edition;
use crate::files::catalog::{Catalog, Creatures, Scope};
use crate::files::save::{Autosaver, Save, Slot};
use crate::files::source::Source;
use crate::files::{built_in, library};
use crate::play::{Control, Game, History, KnownCreatures};
use crate::record::Snapshot;
use crate::scenario::model::is_same_name;
use crate::scenario::{PreparedFight, Scenario};
use crate::ui::console::{BattleFormat, Console};
use crate::ui::interrupt;
use crate::ui::messages::tr;
use crate::ui::output::{is_interactive, notice, warn};
use crate::ui::play::{PlayState, exit_message, lines, save_message, screen};
use crate::ui::text::shell_quote;

/// Fight a battle by hand, or referee one
///
/// Every move is saved: back to a save that was played by hand, or else to a new file under saves/.
#[derive(Args)]
#[command(after_help = "Example:
  turnorder play
  turnorder play boss --control all
  turnorder play party --play skilled
  turnorder play --manual roster.csv")]
pub struct Play {
    #[arg(help = SOURCE_HELP)]
    source: Option<PathBuf>,
    /// The team that you lead, or all [default: party, or else the first]
    #[arg(long, value_name = "TEAM|all")]
    control: Option<String>,
    /// Referee real dice: nothing acts or rolls for itself. With no SOURCE it starts empty
    #[arg(long, conflicts_with_all = ["control", "flags"])]
    manual: bool,
    /// Line by line, with no full screen
    #[arg(long)]
    plain: bool,
    /// Text for people, or line by line as JSON, for a program [default: text]
    #[arg(long)]
    format: Option<BattleFormat>,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    changes: Changes,
}

impl Play {
    pub(super) fn run(self, globals: &Globals) -> Result<()> {
        let messages = &globals.messages;
        let has_source = self.source.is_some() || self.changes.party.classes.is_some();
        let path =
            if has_source { source_path(&self.source) } else { Path::new(built_in::FIRST_GAME) };
        let source = match (has_source, self.manual) {
            (true, _) => self.changes.loader().open_source(path)?,
            (false, true) => Source::empty(None),
            (false, false) => Source::built_in(built_in::FIRST_GAME)?,
        };
        let is_save = matches!(source, Source::Save(..));
        let mut loaded = self.changes.loader().load(&source, path, self.manual)?;
        let mut warnings = loaded.warnings(messages);
        let saved_control = if let Source::Save(save, _) = &source { save.control() } else { None };
        let control = self.control(&loaded.fight, saved_control.as_ref())?;
        let styles = self.styles(&loaded.fight, &control)?;
        let found = loaded.play(&styles, QUICK_BUDGET, messages)?;
        warnings.extend(search_warning(found.coverage, messages));
        if interrupt::requested() {
            return Ok(());
        }
        let (mut game, own_slot) = match (&source, loaded.saved) {
            (Source::Save(save, bytes), Some(changed)) => {
                let mut slot = Slot::opened(path.into(), self.saving.force, bytes.clone());
                let history = save.history().unwrap_or_else(|| {
                    warnings.push(tr!(messages, "lost-moves"));
                    slot.needs_copy = true;
                    History::default()
                });
                let is_overwritten =
                    save.by_hand && self.saving.save.is_none() && !self.saving.no_save;
                if self.manual && is_overwritten && !save.snapshot.fight.compiled.refereed {
                    warnings.push(tr!(messages, "warn-refereed-for-good"));
                }
                (self.resume(save, history, changed, control), save.by_hand.then_some(slot))
            }
            _ => (Game::start(loaded.fight, self.seeding.seed(), control), None),
        };
        game.library = match Edition::of_rules(&game.now().fight.scenario) {
            Edition::Of2014 => library::d20,
            Edition::Of2024 => || library::of_edition(Edition::Of2024),
        };
        if is_save && !self.changes.vs.is_empty() {
            game.start_next_fight();
        }
        let loader = self.changes.loader();
        let mut scope = loader.scope_of(&source, path)?;
        scope.own = game.now().fight.scenario.own.clone();
        match loader.catalog.open_files(&scope) {
            Ok(_) => {}
            // A save must open even if the bestiaries that it names are gone.
            Err(error) if is_save && self.changes.bestiaries.paths.is_empty() => {
                warnings.push(tr!(messages, "lost-bestiary", why = format!("{error:#}")));
            }
            Err(error) => return Err(error),
        }
        let (bestiaries, fight) = (self.changes.bestiaries.clone(), game.now().fight.clone());
        game.set_bestiary(move || known_creatures(&bestiaries, &scope, &fight));
        game.restore_pending();
        warnings.iter().for_each(|text| warn(messages, text));
        let is_own = |path: &PathBuf| own_slot.as_ref().is_some_and(|own| own.is_at(path));
        let requested = self.saving.save.clone().filter(|path| !is_own(path));
        let requested = requested.map(|path| Slot::new(path, self.saving.force));
        requested.as_ref().map_or(Ok(()), |slot| slot.check(&Save::from_game(&game)))?;
        let mut autosaver = Autosaver::new(requested.or(own_slot).filter(|_| !self.saving.no_save));
        let autosave = !self.saving.no_save;
        let mut play = PlayState { messages, game, autosave, fresh_seed, warnings };
        // Flags that change a game count as a move, so they are saved at once.
        let is_changed = !self.changes.flags().is_empty()
            || !self.play.is_empty()
            || self.seeding.given().is_some();
        if self.saving.save.is_some() || is_changed && autosaver.path().is_some() {
            let saved = autosaver.save(&Save::from_game(&play.game))?;
            if let (message, true) = save_message(messages, Ok(saved)) {
                warn(messages, &message);
                play.warnings.push(message);
            }
        }
        let format = self.format.unwrap_or(BattleFormat::Text);
        let has_terminal = std::io::stdin().is_terminal() && is_interactive();
        if self.plain || format == BattleFormat::Jsonl || !has_terminal {
            lines::run(&mut play, &mut autosaver, Console::new(format, globals.animate_sort))?;
        } else {
            // Read the shelf meanwhile, so that `add` does not have to wait for it.
            let bestiary = play.game.bestiary.clone();
            std::thread::spawn(move || _ = LazyLock::force(&bestiary));
            let warning;
            (autosaver, warning) = screen::run(&mut play, autosaver)?;
            warning.inspect(|text| warn(messages, text));
        }
        exit_message(messages, &autosaver)?.filter(|_| autosave).inspect(|text| notice(text));
        Ok(())
    }

    /// `changed` is the save's snapshot after the flags were applied to it.
    fn resume(&self, save: &Save, history: History, changed: Snapshot, control: Control) -> Game {
        let changed = self.seeding.reseed(changed);
        let mut flags = self.changes.flags();
        flags.extend(self.seeding.given().map(|seed| format!("--seed {seed}")));
        flags.extend(self.control.iter().map(|team| format!("--control {}", shell_quote(team))));
        flags.extend(self.manual.then(|| "--manual".into()));
        flags.extend(self.play.typed());
        if !save.by_hand {
            return Game::from_snapshot(changed, control);
        }
        Game::resume(&save.snapshot, history, &flags.join(" "), changed, control)
    }

    /// A style without a team is for all the opponents.
    fn styles(&self, fight: &PreparedFight, control: &Control) -> Result<Styles> {
        let mut opponents = fight.team_names();
        match control {
            Control::Team(own) => opponents.retain(|team| !is_same_name(team, own)),
            Control::All if self.play.is_empty() => {}
            Control::All => {
                bail!(WrongUsage("you play every team, so --play has no opponents to set".into()))
            }
        }
        self.play.styles_with_default(fight, &opponents)
    }

    fn control(&self, fight: &PreparedFight, saved: Option<&Control>) -> Result<Control> {
        let compiled = &fight.compiled;
        let team = match (self.control.as_deref(), saved) {
            (Some(_), _) if compiled.refereed => bail!(WrongUsage(
                "this battle is refereed, so --control has nothing to choose".into()
            )),
            _ if compiled.refereed => return Ok(Control::All),
            (Some(all), _) if all.eq_ignore_ascii_case("all") => return Ok(Control::All),
            (None, Some(saved)) => return Ok(saved.clone()),
            (name, _) => find_team(fight, name)?,
        };
        Ok(Control::Team(compiled.team(team).name.clone()))
    }
}

/// The creatures that `add` knows. This prints nothing, because the full screen may be open.
fn known_creatures(files: &Bestiaries, scope: &Scope, fight: &PreparedFight) -> KnownCreatures {
    let catalog = Catalog { show_warnings: |_, _, _| {}, ..files.catalog() };
    let Creatures { all, unreadable } = catalog.creatures(scope, None).unwrap_or_else(|_| {
        // The player has been told that a save's bestiary is gone.
        let combatants = scope.libraries.clone();
        let all = Scenario { combatants, own: scope.own.clone(), ..Scenario::default() };
        Creatures { all: all.into(), unreadable: None }
    });
    let mut all = Arc::unwrap_or_clone(all);
    if let edition @ Edition::Of2024 = Edition::of_rules(&fight.scenario) {
        // A bestiary comes with the spells and conditions of 2014, which yield to the fight's.
        let mut own = Scenario::default();
        own.import_definitions(library::of_edition(edition));
        own.import_definitions(&all);
        (all.formulas, all.conditions) = (own.formulas, own.conditions);
        (all.actions, all.options) = (own.actions, own.options);
    }
    KnownCreatures { all, unreadable }
}
