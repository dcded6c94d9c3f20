//! Any text as LaTeX that pdflatex sets without a package.

use crate::printable;

/// Marks text that pdflatex has no font for. XeLaTeX and LuaLaTeX set it as it is, and pdflatex in Latin letters.
pub(super) const SCRIPT: &str = r"\critlabscript";
pub(super) const SCRIPT_DEFINITION: &str = r"\providecommand{\critlabscript}[2]{\ifdefined\Umathcode #1\else #2\fi}";

/// From α (U+03B1) to ω.
const SMALL_GREEK: &str = r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi
    o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega";

/// The letters from À to ž that LaTeX's default fonts cannot build.
const MISSING_LATIN: &str = "ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų";

fn mathematical(letter: char) -> Option<&'static str> {
    Some(match letter {
        'α'..='ω' => SMALL_GREEK.split_whitespace().nth(letter as usize - 'α' as usize)?,
        'µ' => r"\mu",
        'Γ' => r"\Gamma",
        'Δ' | '∆' => r"\Delta",
        'Θ' => r"\Theta",
        'Λ' => r"\Lambda",
        'Ξ' => r"\Xi",
        'Π' => r"\Pi",
        'Σ' | '∑' => r"\Sigma",
        'Φ' => r"\Phi",
        'Ψ' => r"\Psi",
        'Ω' => r"\Omega",
        '−' => "-",
        '×' => r"\times",
        '÷' => r"\div",
        '±' => r"\pm",
        '·' => r"\cdot",
        '≤' => r"\leq",
        '≥' => r"\geq",
        '≠' => r"\neq",
        '≈' => r"\approx",
        '∞' => r"\infty",
        '∈' => r"\in",
        '√' => r"\surd",
        '→' => r"\rightarrow",
        '←' => r"\leftarrow",
        '↑' => r"\uparrow",
        '↓' => r"\downarrow",
        '°' => r"^\circ",
        '¹' => "^1",
        '²' => "^2",
        '³' => "^3",
        '₀' => "_0",
        '₁' => "_1",
        '₂' => "_2",
        _ => return None,
    })
}

/// `None` if pdflatex cannot set it.
fn escaped_letter(letter: char) -> Option<String> {
    Some(match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '"' => r#"\texttt{\char34}"#.into(),
        // These would be read as part of what stands before them: a line's end, or a ligature.
        '[' | '*' | '`' => format!("{{{letter}}}"),
        '–' | '—' | '‘' | '’' | '“' | '”' | '…' | '€' | '£' | '¥' => letter.into(),
        _ if let Some(command) = mathematical(letter) => format!("${command}$"),
        ' '..='~' => letter.into(),
        'À'..='ž' if !MISSING_LATIN.contains(letter) => letter.into(),
        _ => return None,
    })
}

fn is_settable(letter: char) -> bool {
    escaped_letter(letter).is_some()
}

pub(super) fn escaped(text: &str) -> String {
    let letters: Vec<char> = printable(text).chars().collect();
    let mut latex = String::new();
    for run in letters.chunk_by(|&a, &b| is_settable(a) == is_settable(b)) {
        if is_settable(run[0]) {
            latex.extend(run.iter().filter_map(|&letter| escaped_letter(letter)));
        } else {
            let original = String::from_iter(run);
            latex += &format!("{SCRIPT}{{{original}}}{{{}}}", escaped(&deunicode::deunicode(&original)));
        }
    }
    // Twice, since in a longer row of hyphens the pairs overlap.
    latex.replace("--", "-{}-").replace("--", "-{}-").replace('–', "--")
}

/// About how wide pdflatex sets it in 8-point Computer Modern, which is wider than most papers' fonts.
pub(super) fn width(text: &str) -> f64 {
    let letter_width = |letter: char| match letter {
        'i' | 'j' | 'l' | '.' | ',' | ':' | ';' | '!' | '\'' | '[' | ']' | '|' => 2.5,
        ' ' | '-' | 'f' => 2.9,
        'r' | 's' | 't' | 'I' | '(' | ')' => 3.4,
        'c' | 'e' | 'z' => 3.8,
        '0'..='9' | 'a' | 'g' | 'o' | '–' => 4.3,
        'w' => 6.2,
        'M' | 'W' | '—' | '…' | '→' | '←' | '∞' => 8.8,
        'm' | '%' => 7.1,
        'a'..='z' => 4.8,
        _ if letter.is_ascii() || is_settable(letter) => 6.7,
        _ => width(deunicode::deunicode_char(letter).unwrap_or("[?]")).max(6.0),
    };
    text.chars().map(letter_width).sum()
}
