//! Marks, spaces and labels that aren't read as they look.

use super::Finding;
use super::holdings::Holdings;
use super::site::Site;
use crate::diagnostic::{Misreading, Span};
use crate::ops::Operation;
use crate::syntax::{self, Atom, Expression, LabelPart, Tree};

fn is_defined(tree: &Tree, shape: &str) -> bool {
    let own = tree.shapes.get_index_of(shape).is_some_and(|it| tree.defined.contains(it));
    own || Operation::builtin(shape).is_some()
}

/// `[f d20 d20]` and `[f 1 -2]`, where `f` takes two
pub(super) fn joined_arguments(&Holdings { tree, .. }: &Holdings, whole: &Expression) -> Finding {
    let Atom::Call(shape, arguments) = &whole.atom else { return None };
    let (mut arguments, mut words, mut call) = (arguments.iter(), Vec::new(), Vec::new());
    let name = &tree.shapes[shape.0];
    for word in name.split(' ') {
        let Some(argument) = Some(word).filter(|it| *it == "_").and_then(|_| arguments.next())
        else {
            words.push(word);
            call.push(word.to_owned());
            continue;
        };
        for value in side_by_side(&tree.source[argument.span.range()]) {
            words.push("_");
            call.push(format!("({})", value.trim()));
        }
    }
    Some(words.join(" ")).filter(|split| split != name && is_defined(tree, split))?;
    let written = whole.atom_span.quote(&tree.source);
    let misreading =
        Misreading::new(format!("the values side by side in `{written}` are read as one"))
            .offer("to keep them apart", format!("[{}]", call.join(" ")));
    Some(misreading.advise("for one value, leave out the space"))
}

/// Splits at each `d` or `-` that follows a value and a space, but has no space after it.
fn side_by_side(argument: &str) -> Vec<&str> {
    let (mut values, mut start, mut open) = (Vec::new(), 0, 0);
    for (at, sign) in argument.bytes().enumerate() {
        open += i32::from(b"([{".contains(&sign)) - i32::from(b")]}".contains(&sign));
        if open == 0
            && b"d-".contains(&sign)
            && let Some(before) = argument[..at].strip_suffix(' ')
            && before.trim_end().ends_with(|it: char| it.is_alphanumeric() || ")]}".contains(it))
            && !argument[at + 1..].starts_with(' ')
        {
            values.push(&argument[start..at]);
            start = at;
        }
    }
    values.push(&argument[start..]);
    values
}

/// A call whose name has a character without width in it
pub(super) fn split_word(&Holdings { tree, .. }: &Holdings, call: &Expression) -> Finding {
    let Atom::Call(shape, _) = call.atom else { return None };
    let call = Some(call.atom_span).filter(|_| !is_defined(tree, &tree.shapes[shape.0]))?;
    let mistake = syntax::invisible(&call.quote(&tree.source))?;
    Some(Misreading::new(mistake.message()).advise(mistake.help()?))
}

/// `"4d6"` as the whole program, give or take a few spaces
pub(super) fn quoted_dice(&Holdings { tree, .. }: &Holdings, quoted: &Expression) -> Finding {
    let Atom::Name(name) = quoted.atom else { return None };
    let name = &tree.names[name];
    let is_dice = name
        .trim_start_matches(|it: char| it.is_ascii_digit())
        .strip_prefix('d')?
        .starts_with(|it: char| it.is_ascii_digit());
    let is_all = tree.is_bare && tree.source.len() <= quoted.span.range().len() + 8;
    (is_dice && is_all && !tree.source.is_parameter(quoted.span)).then(|| {
        Misreading::new("in quotes, this is a name and not dice")
            .advise(format!("leave them out: {name}"))
    })
}

/// `2 \* d6 \* 3`, as Markdown writes it
pub(super) fn escaped_star(site: &Site) -> Finding {
    let sign = site.sign().trim();
    (sign.len() >= 4 && sign.starts_with("\\*") && sign.ends_with("\\*")).then(|| {
        Misreading::new("what is between these backslashes is a comment")
            .advise("if they came from Markdown, write `*` for each `\\*`")
            .advise("for a comment, put a space after its first backslash")
    })
}

/// `# 4d6` at the start of a line, in a program without `output`
pub(super) fn hash_for_comment(site: &Site) -> Finding {
    let Span { start, end } = site.step.span;
    let is_hash = site.is("#") && site.text(start, end).starts_with("# ");
    let starts_line = || site.text(0, start).chars().next_back().is_none_or(char::is_control);
    (is_hash && site.holdings.tree.is_bare && starts_line()).then(|| {
        Misreading::new("`#` gives a length, and doesn't start a comment")
            .advise(r"a comment goes between backslashes: \ like this \")
            .advise("for a length, leave out the space")
    })
}

/// `named "DC [B + 10]"`, in the `label` of this `value`
pub(super) fn formula_in_label(tree: &Tree, value: Span, label: &[LabelPart]) -> Finding {
    let is_formula = |inside: &&str| {
        let mut words =
            inside.split(|it: char| !it.is_alphabetic() && it != '_').filter(|it| !it.is_empty());
        let is_variable = |word: &str| tree.variables.contains(&word.to_uppercase());
        let has_plain_signs =
            inside.chars().all(|it| it.is_alphanumeric() || "_ +-*/()".contains(it));
        has_plain_signs && words.next().is_some_and(is_variable) && words.all(is_variable)
    };
    let texts = label
        .iter()
        .filter_map(|it| if let LabelPart::Text(text) = it { Some(text) } else { None });
    let mut brackets = texts
        .flat_map(|text| text.split('[').skip(1))
        .filter_map(|rest| Some(rest.split_once(']')?.0));
    let formula = brackets.find(is_formula)?;
    let start =
        value.end as usize + tree.source[value.end as usize..].find(&format!("[{formula}]"))?;
    let shown = formula.trim().to_uppercase();
    let misreading =
        Misreading::new("the label shows this as it is typed, since only a variable is filled in")
            .advise(format!(
                "for its value, write `SHOWN: {shown}` above, and `[SHOWN]` in the label"
            ))
            .offer("for the text", format!("({formula})"));
    Some(misreading.at(Span::new(start..start + formula.len() + 2)))
}
