//! One game, reply by reply.

use oddsmith_dice::Stream;
use oddsmith_dice::text::grouped;

use super::strategy::Search;
use super::{Answer, Bounds, Clue, Event, Luck, Reply, Strategy, Victory};

/// The lines that open a game.
pub const INTRODUCTION: &str = "\
Think of a number in your head and the computer will try to guess it!
Once you see the guess, you can tell the computer if the guess was too high, too low, or correct.";

// Each purpose has its own stream of the seed, so that a new joke can't change a guess.
const GUESSES: u64 = 0;
const JOKES: u64 = 1;
const LUCK: u64 = 2;

/// A game in which the computer looks for the player's number.
#[derive(Clone, Debug)]
pub struct Game {
    seed: u64,
    stream: Stream,
    search: Search,
    /// The answers that stand, oldest first.
    clues: Vec<Clue>,
    /// An answer that led to no new guess: "correct", or one that contradicts the `clues`.
    pending: Option<Clue>,
    /// Whether any answer has been taken back.
    is_corrected: bool,
}

impl Game {
    /// Starts a game and makes the first guess.
    pub fn new(bounds: Bounds, strategy: Strategy, seed: u64) -> Self {
        let mut stream = Stream::new(seed, GUESSES);
        let search = Search::start(strategy, bounds, &mut stream);
        Self { seed, stream, search, clues: Vec::new(), pending: None, is_corrected: false }
    }

    /// The guess that awaits an answer.
    pub fn guess(&self) -> i64 {
        self.search.guess
    }

    /// The line that announces the guess. Each answer's [`Answer::instruction`] follows it.
    pub fn announcement(&self) -> String {
        format!("The computer guesses {}.", self.guess())
    }

    /// The line that says which numbers the player may think of.
    pub fn invitation(&self) -> String {
        format!("Your number can be anything from {}.", self.search.bounds)
    }

    /// The answers that stand, oldest first.
    pub fn clues(&self) -> &[Clue] {
        &self.clues
    }

    /// The line that says which numbers fit those answers, whether or not the strategy remembers them.
    pub fn still_possible(&self) -> String {
        match self.clues.iter().try_fold(self.search.bounds, |left, clue| clue.narrow(left)) {
            None => "No number fits all your answers.".to_owned(),
            Some(left) if left.count() == 1 => format!("Still possible: only {}.", left.min()),
            Some(left) => {
                format!("Still possible: {} numbers, from {left}.", grouped(left.count()))
            }
        }
    }

    /// Takes the player's reply and says what came of it.
    pub fn reply(&mut self, reply: Reply) -> Event {
        match reply {
            Reply::Answer(answer) => self.answer(answer),
            Reply::Undo => match self.pending.as_ref().or(self.clues.last()) {
                Some(last) => self.retract(last.guess),
                None => Event::NothingToTakeBack,
            },
            Reply::Retract(guess) => self.retract(guess),
        }
    }

    fn answer(&mut self, answer: Answer) -> Event {
        let latest = Clue { guess: self.guess(), answer };
        self.pending = None;
        if answer == Answer::Correct {
            self.pending = Some(latest);
            return Event::Found(self.victory());
        }
        let Some(claimed) = latest.narrow(self.search.bounds) else {
            return Event::OutOfBounds(latest, self.search.bounds);
        };
        let earlier = self.clues.iter().copied().find(|clue| clue.narrow(claimed).is_none());
        let Some(search) = self.search.after(answer, &mut self.stream) else {
            let earlier = earlier.expect("only an answer can rule out a number that is in bounds");
            self.pending = Some(latest);
            return Event::Contradiction { earlier, latest };
        };
        self.search = search;
        self.clues.push(latest);
        earlier.map_or(Event::Guessed, |earlier| Event::Overlooked { earlier, latest })
    }

    fn retract(&mut self, guess: i64) -> Event {
        if let Some(pending) = self.pending.take_if(|clue| clue.guess == guess) {
            self.is_corrected = true;
            return Event::TookBack(pending);
        }
        let Some(index) = self.clues.iter().rposition(|clue| clue.guess == guess) else {
            return Event::NothingToTakeBack;
        };
        let retracted = self.clues.remove(index);
        self.is_corrected = true;
        if self.search.strategy.remembers() {
            let narrow = |possible, clue: &Clue| clue.narrow(possible).unwrap_or(possible);
            self.search.possible = self.clues.iter().fold(self.search.bounds, narrow);
        }

        match self.pending {
            // If this has settled a contradiction, the answer that made it now counts.
            Some(Clue { answer, .. }) => drop(self.answer(answer)),
            // The latest guess is asked again. An older one may be ruled out by what followed it.
            None if index == self.clues.len() => self.search.guess = guess,
            None => {}
        }
        Event::TookBack(retracted)
    }

    fn victory(&self) -> Victory {
        let Search { strategy, bounds, .. } = self.search;
        let guesses = self.clues.len() as u64 + 1;
        let luck = Luck::of(guesses, strategy, bounds, &mut Stream::new(self.seed, LUCK));
        Victory::new(guesses, luck, self.is_corrected, &mut Stream::new(self.seed, JOKES))
    }
}
