//! Makes up inputs that keep a shape's rules.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::Rules;
use super::field::Field;
use super::law::between;
use super::layout::{Hand, Node, Role, Sheet, Walk, written};
use super::spelling::Spelling;
use crate::base::Rng;

/// The most cells in an input: about 20,000 values.
const ROOM: usize = 40_000;

/// Where in its range a field's values lie, throughout one input.
#[derive(Clone, Copy)]
enum Mood {
    /// At most this far above the least, or around zero, so that values meet.
    Crowded(i128),
    AsSeen,
    Anywhere,
    /// Each number of digits is as likely.
    AnyLength,
    AtEdges,
    AtTop,
    Constants,
}

pub struct Draw<'r> {
    pub rules: &'r Rules,
    /// The numbers that stand in the code.
    pub constants: &'r [i128],
    pub rng: &'r mut Rng,
}

/// One attempt at an input.
struct Pen<'d, 'r> {
    draw: &'d mut Draw<'r>,
    /// How far sizes go above their least, and whether they go all that way.
    reach: i128,
    is_large: bool,
    moods: &'d [Mood],
    /// How many letters words mostly use.
    variety: usize,
    /// For each field, the cells that it should have if the rules allow. The id 0 has the tags.
    wishes: Vec<VecDeque<(i128, String)>>,
    /// The last few numbers, of any field.
    recent: Vec<i128>,
    /// Words take room by their letters.
    letters: usize,
}

impl Draw<'_> {
    /// A new input whose sizes are at most `reach` above their least. `None` if it cannot be had.
    pub fn fresh(&mut self, layout: &[Node], reach: i128, is_large: bool) -> Option<String> {
        self.settled(layout, None, reach, is_large)
    }

    /// An example with a few of its values changed, which keeps more of the rules that we do not see.
    pub fn varied(&mut self, layout: &[Node], mut example: Sheet<'_>) -> Option<String> {
        let is_free = |role| matches!(role, Role::Field(id) if !self.rules.fields[id].is_size || self.rules.fields[id].decimals().is_none());
        let free: Vec<usize> =
            (0..example.cells.len()).filter(|at| is_free(example.cells[*at].role)).collect();
        for _ in 0..=self.rng.below(3) {
            let cell = &mut example.cells[*free.get(self.rng.below(free.len()))?];
            let Role::Field(id) = cell.role else { continue };
            let spelling = &self.rules.fields[id].spelling;
            let mut letters: Vec<char> = cell.text.chars().collect();
            let at = self.rng.below(letters.len());
            let alphabet = spelling.alphabet(at, letters.len());
            cell.text = match (alphabet.get(self.rng.below(alphabet.len())), spelling) {
                (Some(letter), _) => {
                    letters[at] = *letter;
                    letters.into_iter().collect()
                }
                (_, Spelling::Number { .. }) if self.rng.below(2) == 0 => {
                    spelling.write(cell.number + [-1, 1][self.rng.below(2)], 0, self.rng).into()
                }
                _ => "".into(),
            };
        }
        self.settled(layout, Some(&example), 4, false)
    }

    /// Fills the layout in, and then by turns imposes the laws and draws again what that has spoilt.
    fn settled(
        &mut self,
        layout: &[Node],
        example: Option<&Sheet<'_>>,
        reach: i128,
        is_large: bool,
    ) -> Option<String> {
        let rules = self.rules;
        let usual = self.mood(is_large);
        let mood = |_| if self.rng.below(3) == 0 { self.mood(is_large) } else { usual };
        let moods: Vec<Mood> = rules.fields.iter().map(mood).collect();
        let variety = [2, 2, 3, 5, 1000, 1000][self.rng.below(6)];
        let mut wishes = self.wishes(example);
        for _ in 0..6 {
            let (recent, letters) = Default::default();
            let pen = Pen {
                draw: self,
                reach,
                is_large,
                moods: &moods,
                variety,
                wishes,
                recent,
                letters,
            };
            let mut sheet = Walk::new(pen, Vec::new(), ROOM).whole(layout)?;
            if rules.columns.iter().all(|column| column.holds(&sheet)) {
                return Some(written(sheet.cells.iter().map(|cell| &*cell.text)));
            }
            for column in &rules.columns {
                column.impose(&mut sheet, &rules.fields, self.rng);
            }
            wishes = self.wishes(Some(&sheet));
        }
        None
    }

    fn wishes(&self, sheet: Option<&Sheet<'_>>) -> Vec<VecDeque<(i128, String)>> {
        let mut wishes = vec![VecDeque::new(); self.rules.fields.len()];
        let cells = sheet.map_or(&[][..], |sheet| &sheet.cells);
        for (at, cell) in cells.iter().enumerate() {
            let id = match cell.role {
                Role::Field(id) => id,
                Role::Literal if at > 0 && cells[at - 1].role == Role::Round => 0,
                _ => continue,
            };
            wishes[id].push_back((cell.number, cell.text.to_string()));
        }
        wishes
    }

    fn mood(&mut self, is_large: bool) -> Mood {
        match self.rng.below(16) + if is_large { 5 } else { 0 } {
            0..=6 => Mood::Crowded([1, 2, 3, 5, 9, 20][self.rng.below(6)]),
            7..=8 => Mood::AsSeen,
            9..=10 => Mood::AnyLength,
            11 => Mood::AtEdges,
            12..=13 => Mood::Constants,
            14 | 16 | 17 => Mood::AtTop,
            _ => Mood::Anywhere,
        }
    }
}

impl Pen<'_, '_> {
    fn number(&mut self, id: usize, scope: &[i128]) -> Option<i128> {
        let field = &self.draw.rules.fields[id];
        let (low, high) = field.limits(scope);
        (0..40).take_while(|_| low <= high).find_map(|tries| {
            let value = match field.is_size {
                true => self.size(field, low, high, tries),
                false if tries > 20 => between(low, high, self.draw.rng),
                false => self.value(field, self.moods[id], low, high),
            };
            Some(field.rounded(value)).filter(|value| field.allows(*value, scope))
        })
    }

    fn size(&mut self, field: &Field, low: i128, high: i128, tries: i128) -> i128 {
        let reach = if field.counts_tests { self.reach.min(2) } else { self.reach };
        let most = high.min(low + reach + tries);
        let least = if self.is_large && !field.counts_tests { most - tries } else { low };
        between(least.max(low), most, self.draw.rng)
    }

    fn value(&mut self, field: &Field, mood: Mood, low: i128, high: i128) -> i128 {
        let rng = &mut *self.draw.rng;
        let any = |all: &[i128], rng: &mut Rng| all.get(rng.below(all.len())).copied();
        let near = |value: i128, rng: &mut Rng| value + [0, 0, 0, -1, 1][rng.below(5)];
        if let Some(value) = any(&field.only, rng) {
            return value;
        }
        if let Some(earlier) = any(&self.recent, rng).filter(|_| rng.below(8) == 0) {
            return near(earlier, rng);
        }
        let (nearest_zero, unit) =
            (0.clamp(low, high), 10_i128.pow(field.decimals().unwrap_or(0) as u32));
        match mood {
            _ if field.index_into.is_some() && high - low < 100_000 => between(low, high, rng),
            Mood::Crowded(width) => {
                let start = low.max(nearest_zero - width / 2 * unit - unit);
                start + unit * between(0, width.min((high - start) / unit), rng)
            }
            Mood::AsSeen => between(field.seen.0.max(low), field.seen.1.min(high), rng),
            Mood::Anywhere => between(low, high, rng),
            Mood::AnyLength => {
                let reach = (high - low) >> rng.below((high - low + 1).ilog2() as usize + 1);
                between(low.max(nearest_zero - reach), high.min(nearest_zero + reach), rng)
            }
            Mood::AtEdges => near([low, high, nearest_zero][rng.below(3)], rng),
            Mood::AtTop => high - between(0, 3.min(high - low), rng),
            Mood::Constants => near(any(self.draw.constants, rng).unwrap_or(low) * unit, rng),
        }
    }
}

impl<'a> Hand<'a> for Pen<'_, '_> {
    fn field(&mut self, id: usize, scope: &[i128]) -> Option<(i128, Cow<'a, str>)> {
        let field = &self.draw.rules.fields[id];
        let wish = self.wishes[id].pop_front().filter(|(_, text)| !text.is_empty());
        let wish = wish.and_then(|(_, text)| Some((field.spelling.measure(&text)?, text)));
        let (number, text) = match wish.filter(|(number, _)| field.allows(*number, scope)) {
            Some(wish) => wish,
            None => {
                let number = self.number(id, scope)?;
                if field.decimals().is_none() {
                    self.letters += usize::try_from(number).ok().filter(|it| *it <= ROOM)?;
                }
                let text = field.spelling.write(number, self.variety, self.draw.rng);
                (field.spelling.measure(&text)?, text)
            }
        };
        if self.recent.len() == 8 {
            self.recent.remove(0);
        }
        self.recent.push(number);
        (self.letters <= ROOM).then(|| (number, text.into()))
    }

    fn literal(&mut self, _: &str) -> Option<()> {
        Some(())
    }

    fn arm(&mut self, arms: &[(String, Vec<Node>)]) -> Option<usize> {
        let wish = self.wishes[0].pop_front();
        let wish = wish.and_then(|(_, wish)| arms.iter().position(|(tag, _)| *tag == wish));
        wish.or_else(|| Some(self.draw.rng.below(arms.len())))
    }

    /// One that cannot be had is negative, which ends the walk.
    fn length(&mut self, id: usize, scope: &[i128]) -> Option<i128> {
        let wish = self.wishes[id].pop_front().map(|(length, _)| length);
        wish.or_else(|| self.number(id, scope)).or(Some(-1))
    }

    fn is_at(&self, _: &[String]) -> bool {
        true
    }
}
