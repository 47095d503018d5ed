//! Blanks out what surrounds the mathematics in a pasted definition: comments, declarations, plotting calls and LaTeX's
//! layout. Every byte stays where it was, so that a mistake is marked in the user's own text.

use std::ops::Range;

use super::list::split_list;
use super::mistake::Mistake;
use super::scan::leading;

/// A line that starts with one of these says nothing about the curve.
const IDLE: [&str; 9] = ["import ", "from ", "plt.", "pylab.", "ax.", "fig", "ax =", "%", "```"];
/// Calls whose first arguments are a point of the curve.
const PLOTTERS: [&str; 9] =
    ["plt.plot(", "ax.plot(", "ax.plot3D(", "plt.scatter(", "ax.scatter(", "plot(", "vertex(", "point(", "ctx.lineTo("];
/// The arguments of one that change nothing. The last two are for polar axes.
const PLAIN: [&[&str]; 4] = [&["x", "y"], &["x", "y", "z"], &["theta", "r"], &["θ", "r"]];
/// What is typed to Wolfram|Alpha before a curve.
const REQUESTS: [&str; 3] = ["parametric plot ", "polar plot ", "plot "];
/// Words that only declare, or make a tuple.
const DECLARATORS: [&str; 16] = [
    "float",
    "double",
    "int",
    "const",
    "let",
    "var",
    "return",
    "new",
    "vec2",
    "vec3",
    "float2",
    "float3",
    "Vector2",
    "Vector3",
    "createVector",
    "np.array",
];
/// Mathematica's, with what their first argument is.
const PLOTS: [(&str, &str); 5] =
    [("ParametricPlot3D[", ""), ("ParametricPlot[", ""), ("PolarPlot[", "r="), ("Plot3D[", "z="), ("Plot[", "y=")];
/// LaTeX that ends a statement, and LaTeX that is only layout.
const BREAKS: [&str; 3] = [r"\\", r"\qquad", r"\quad"];
const LAYOUT: [&str; 5] = ["$", r"\[", r"\]", r"\(", r"\)"];

/// Some bytes, and what goes in the place of their first.
type Blank = (Range<usize>, &'static str);

pub(super) fn blanked(text: &str) -> Result<String, Mistake> {
    let mut text = text.to_owned();
    blank_code(&mut text);
    blank_plot(&mut text)?;
    blank_latex(&mut text);
    Ok(text)
}

fn blank_code(text: &mut String) {
    let (mut blanks, mut start, mut is_inside) = (Vec::new(), 0, false);
    for line in text.split_inclusive('\n') {
        let is_comment = |at: usize| line[..at].trim().is_empty() || line[..at].trim_end().ends_with([';', '{']);
        let comments = [line.find('#'), line.find("//").filter(|at| is_comment(*at))];
        let code = &line[..comments.into_iter().flatten().min().unwrap_or(line.len())];
        let words = code.trim();
        // The first and the last line of a function around the equations.
        let is_open = words.ends_with(") {") || words.ends_with("){");
        let is_branch = ["if", "while", "switch", "}"].iter().any(|word| words.starts_with(word));
        let is_wrapper = (words.starts_with("def ") && words.ends_with(':')) || (is_open && !is_branch);
        let is_end = matches!(words, "}" | "};") && is_inside;
        let is_idle =
            IDLE.iter().any(|idle| words.starts_with(idle)) || words.contains("meshgrid(") || is_wrapper || is_end;
        let indent = start + code.len() - code.trim_start().len();
        match loop_header(words).or_else(|| plotted(words)) {
            Some(parts) => {
                blanks.extend(parts.into_iter().map(|(at, with)| (indent + at.start..indent + at.end, with)));
            }
            None if is_idle => blanks.push((start..start + code.len(), "")),
            None => {}
        }
        blanks.push((start + code.len()..start + line.trim_end_matches('\n').len().max(code.len()), ""));
        (start, is_inside) = (start + line.len(), is_inside || is_open);
    }
    blanks.extend(REQUESTS.iter().find(|request| text.starts_with(*request)).map(|request| (0..request.len(), "")));
    blanks.extend(places(text, " where ").filter(|at| !text[at.end..].starts_with('(')).map(|at| (at, ";")));
    for word in DECLARATORS {
        let is_apart = |beside: Option<char>| beside.is_none_or(|c| !c.is_alphanumeric() && !"_\\".contains(c));
        let whole = places(text, word)
            .filter(|at| is_apart(text[..at.start].chars().next_back()) && is_apart(text[at.end..].chars().next()));
        // As a call, `int` drops the fraction.
        blanks.extend(whole.map(|at| (at.clone(), if text[at.start..].starts_with("int(") { "fix" } else { "" })));
    }
    let comments = places(text, "/*").filter_map(|at| Some(at.start..at.end + text[at.end..].find("*/")? + 2));
    blanks.extend(comments.take(1000).map(|at| (at, "")));
    blanks.into_iter().for_each(|(at, with)| overwrite(text, at, with));
}

/// Makes a range of the line `for (t = 0; t < 9; t += 0.1) {`.
fn loop_header(line: &str) -> Option<Vec<Blank>> {
    let open = line.find('(').filter(|open| line[..*open].trim() == "for" && line.ends_with('{'))?;
    let (first, bound, last) = (line.find(';')?, line.find('<')?, line.rfind(';')?);
    let end = bound + 1 + usize::from(line[bound..].starts_with("<="));
    (first < bound && bound < last).then(|| vec![(0..open + 1, ""), (first..end, ".."), (last..line.len(), ";")])
}

/// Leaves the point that a line such as `plt.plot(x, -y, 'r')` draws, unless that is simply x and y.
fn plotted(line: &str) -> Option<Vec<Blank>> {
    let open = PLOTTERS.iter().find(|call| line.starts_with(*call))?.len();
    let arguments = split_list(&line[open..line.rfind(')')?]);
    let point: Vec<_> = arguments.take_while(|argument| !argument.contains(['=', '\'', '"'])).collect();
    let end =
        point.iter().try_fold(open, |from, argument| Some(from + line[from..].find(argument)? + argument.len()))?;
    Some(match point.len() < 2 || PLAIN.contains(&&point[..]) {
        true => vec![(0..line.len(), "")],
        false => vec![(0..open - 1, ";"), (end..line.len(), ")")],
    })
}

fn blank_plot(text: &mut String) -> Result<(), Mistake> {
    let found = PLOTS.iter().find_map(|(plot, head)| Some((places(text, plot).next()?, head)));
    let Some(((call, head), end)) = found.zip(text.rfind(']')) else { return Ok(()) };
    if text[..call.start].ends_with(char::is_alphabetic) {
        let kinds = PLOTS.map(|(plot, _)| plot.trim_end_matches('['));
        return Err(Mistake::new(
            call.start,
            format!("of Mathematica's plots, these can be drawn: {}", kinds.join(", ")),
        ));
    }
    if !head.is_empty() && text[call.end..].trim_start().starts_with('{') {
        return Err(Mistake::new(call.end, "this is a list of curves; give each a layer of its own"));
    }
    // Options such as `PlotRange -> All` come last.
    let option = text[call.end..].find("->").and_then(|arrow| text[..call.end + arrow].rfind(','));
    overwrite(text, option.unwrap_or(end).min(end)..end + 1, "");
    overwrite(text, call, head);
    Ok(())
}

fn blank_latex(text: &mut String) {
    let (mut blanks, mut open) = (Vec::new(), Vec::new());
    for (at, character) in text.char_indices() {
        let rest = &text[at + character.len_utf8()..];
        let command =
            leading(rest.strip_prefix('\\').unwrap_or(if character == '\\' { rest } else { "" }), char::is_alphabetic);
        let argument = || rest.find('}').map_or(at, |end| at + end + 2);
        match (character, command) {
            ('{', _) => open.push((at, matches!(command, "displaystyle" | "textstyle" | "begin"))),
            ('}', _) if let Some((start, true)) = open.pop() => {
                blanks.extend([(start..start + 1, ""), (at..at + 1, ";")])
            }
            ('\\', "begin" | "end") => blanks.push((at..argument(), ";")),
            // Words between equations have spaces around them, unlike a function's name.
            ('\\', "text")
                if rest[4..].starts_with("{ ")
                    || ["{for", "{where", "{and"].iter().any(|it| rest[4..].starts_with(it)) =>
            {
                blanks.push((at..argument(), ";"));
            }
            ('&', _)
                if rest.trim_start().starts_with(['=', '<', '\\'])
                    || text[..at].trim_end().ends_with(['=', '}', '\\']) =>
            {
                blanks.push((at..at + 1, ""));
            }
            _ => {}
        }
    }
    blanks.into_iter().for_each(|(at, with)| overwrite(text, at, with));
    for (spellings, with) in [(&BREAKS[..], ";"), (&LAYOUT, "")] {
        for spelling in spellings {
            *text = text.replace(spelling, &format!("{with:0$}", spelling.len()));
        }
    }
}

fn places<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices(word).map(|(at, word)| at..at + word.len())
}

fn overwrite(text: &mut String, at: Range<usize>, with: &str) {
    if !at.is_empty() {
        text.replace_range(at.clone(), &format!("{with}{}", " ".repeat(at.len() - with.len())));
    }
}

/// The identifiers that stand before an `=`, with a function's parameters.
pub(super) fn defined(text: &str) -> Vec<String> {
    let is_in_name = |c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_';
    let mut names = Vec::new();
    for (before, after) in text.split('=').zip(text.split('=').skip(1)) {
        let head = before.trim_end_matches([' ', '\t', ':']);
        let (head, parameters) = match head.strip_suffix([')', ']']).and_then(|head| head.rsplit_once(['(', '['])) {
            Some((head, parameters)) => (head.trim_end(), parameters),
            None => (head, ""),
        };
        // Python's `a, b = 1, 2` names several, if they begin their line.
        let line = head.rsplit(['\n', ';']).next().unwrap_or_default();
        let is_list = line.split(',').all(|name| name.trim().chars().all(is_in_name))
            && line.len() < head.len().max(1) + usize::from(names.is_empty());
        let last = &head[head.trim_end_matches(is_in_name).len()..];
        let is_command = head[..head.len() - last.len()].ends_with('\\');
        if !after.is_empty() && !is_command && !last.is_empty() {
            let listed = if is_list { line } else { last }.split(',').chain(parameters.split(','));
            let listed = listed.map(|name| name.trim().trim_end_matches('_'));
            names.extend(
                listed
                    .filter(|name| name.starts_with(char::is_alphabetic) && name.chars().all(is_in_name))
                    .map(String::from),
            );
        }
    }
    names.sort();
    names.dedup();
    names
}
