//! A written game, between its session and a console.

use anstyle::Style;
use oddsmith_dice::Stop;
use oddsmith_dice::story::{Ending, Happening, Prompt, Review};
use oddsmith_lang::{Diagnostic, Position, Session, Setup, Severity, Turn};
use oddsmith_report::play::{self, Reply, Voice};

use crate::console::Console;
use crate::failure::Failure;
use crate::options::Limits;
use crate::source::Source;
use crate::watch::Watch;
use crate::{interrupt, tell};

/// Variables that need more room than this get a line each.
const LONGEST_LINE: usize = 78;
const PLAIN: Style = Style::new();
const QUESTION: Style = Style::new().bold();
const ASIDE: Style = Style::new().dimmed();

pub(super) struct Table<'a> {
    session: Session,
    source: &'a Source,
    console: Console,
    limits: Limits,
    /// For a game that takes too long to solve.
    advice: Option<&'static str>,
    /// What has been said so far.
    happenings: Vec<Happening>,
    remarks: Vec<Diagnostic>,
    ending: Option<Ending>,
    review: Option<Review>,
}

impl<'a> Table<'a> {
    pub(super) fn new(
        session: Session,
        (source, console): (&'a Source, Console),
        limits: Limits,
        advice: Option<&'static str>,
    ) -> Self {
        let (happenings, remarks, ending, review) = Default::default();
        Self { session, source, console, limits, advice, happenings, remarks, ending, review }
    }

    /// Plays until the game ends or its `people` leave.
    pub(super) fn play(&mut self, people: usize) -> Result<(), Failure> {
        let (voice, mut is_first, mut position) =
            (Voice { people }, true, self.work(Session::look));
        loop {
            position = match self.report(position, voice)? {
                Turn::Thinking => self.work(Session::think),
                Turn::Over(ending) => return self.conclude(ending, voice),
                Turn::Asked(prompt) => {
                    if std::mem::take(&mut is_first) {
                        self.console.tell(ASIDE, Reply::COMMANDS)?;
                    }
                    if !self.ask(&prompt, voice)? {
                        return Ok(());
                    }
                    self.work(Session::look)
                }
            };
        }
    }

    pub(super) fn has_begun(&self) -> bool {
        !self.happenings.is_empty()
    }

    pub(super) fn json(&self, setup: &Setup) -> String {
        play::json(
            (setup.seed, setup.search),
            &self.happenings,
            self.ending.as_ref(),
            self.review.as_ref(),
        )
    }

    /// Each piece of work has the limits to itself.
    fn work<T>(&mut self, work: impl FnOnce(&mut Session, &dyn oddsmith_dice::Budget) -> T) -> T {
        work(&mut self.session, &Watch::start(self.limits).advising(self.advice))
    }

    /// Says what is new in a `position`.
    fn report(
        &mut self,
        Position { happenings, turn, remarks, .. }: Position,
        voice: Voice,
    ) -> Result<Turn, Failure> {
        let new = Vec::from_iter(remarks.into_iter().filter(|it| !self.remarks.contains(it)));
        self.source.show_remarks(&new);
        self.remarks.extend(new);
        let (before, seen) = (self.happenings.len(), happenings.iter().filter(|it| !it.is_secret));
        seen.skip(before).try_for_each(|it| self.console.tell(PLAIN, &voice.happening(it)))?;
        self.happenings = happenings;
        turn.map_err(|fault| self.fail(&fault))
    }

    /// Asks until a move is made or taken back. Says whether to go on.
    fn ask(&mut self, prompt: &Prompt, voice: Voice) -> Result<bool, Failure> {
        let variables = Vec::from_iter(play::variables(prompt).map(|it| it.join(" is ")));
        let is_short = variables.iter().map(|it| it.len() + 2).sum::<usize>() <= LONGEST_LINE;
        for line in variables.chunks(if is_short { usize::MAX } else { 1 }) {
            self.console.tell(PLAIN, &format!("  {}.", line.join("; ")))?;
        }
        loop {
            self.console.tell(QUESTION, &voice.question(prompt))?;
            match self.console.read()?.map_or(Ok(Reply::Quit), |line| Reply::read(&line, prompt)) {
                Ok(Reply::Take(option)) => break self.session.choose(option),
                Ok(Reply::Undo) if self.session.undo() => {
                    break self.console.say("That move is taken back.")?;
                }
                Ok(Reply::Undo) => self.console.say("There is no move to take back.")?,
                Ok(Reply::Quit) => return Ok(false),
                Ok(Reply::Hint) => match self.spare(Session::hint, "there is no hint") {
                    Some(Some(hint)) => self.console.show(&play::hint(prompt, &hint))?,
                    Some(None) => self.console.say(play::NO_HINT)?,
                    None => {}
                },
                Err(reason) => self.console.tell(PLAIN, &reason)?,
            }
        }
        Ok(true)
    }

    fn conclude(&mut self, ending: Ending, voice: Voice) -> Result<(), Failure> {
        self.console.tell(QUESTION, &voice.ending(&ending))?;
        play::secrets(&self.happenings).into_iter().try_for_each(|it| self.console.say(it))?;
        self.ending = Some(ending);
        if voice.people > 0 {
            self.review = self.spare(Session::review, "the mistakes aren't known");
        }
        let Some((lines, mistakes)) = self.review.as_ref().map(play::review) else { return Ok(()) };
        lines.into_iter().try_for_each(|line| self.console.tell(PLAIN, &line))?;
        Ok(mistakes.map_or(Ok(()), |it| self.console.show(&it))?)
    }

    /// Does `work` that the game can do without, and says what is `lacking` if that fails or is stopped.
    fn spare<T>(
        &mut self,
        work: impl FnOnce(&mut Session, &dyn oddsmith_dice::Budget) -> Result<T, Diagnostic>,
        lacking: &str,
    ) -> Option<T> {
        let done = self.work(work).inspect_err(|fault| {
            if fault.severity() != Severity::Stopped(Stop::Cancelled) {
                self.fail(fault);
            }
            interrupt::dismiss();
            tell("note", lacking);
        });
        done.ok()
    }

    fn fail(&self, fault: &Diagnostic) -> Failure {
        let failure = self.source.fail(fault);
        self.advice.filter(|_| fault.is_about_size()).inspect(|advice| tell("note", advice));
        failure
    }
}
