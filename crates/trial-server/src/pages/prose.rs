//! The study's plain texts as paragraphs and lists, wherever they were typed.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Paragraph,
    Bullets,
    Numbers,
}

#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Block {
    kind: Kind,
    /// The number of a numbered list's first item.
    start: u32,
    /// A paragraph's lines, or a list's items.
    lines: Vec<String>,
}

/// One line as a block by itself.
fn read_line(line: &str) -> Block {
    let (mark, rest) = line.split_once([' ', '\t']).unwrap_or_default();
    let number = mark.strip_suffix(['.', ')']).and_then(|digits| digits.parse().ok()).filter(|&number| number < 100);
    let (kind, text) = match number {
        Some(_) => (Kind::Numbers, rest),
        None if ["-", "*", "•", "·", "–"].contains(&mark) => (Kind::Bullets, rest),
        None => (Kind::Paragraph, line),
    };
    Block { kind, start: number.unwrap_or(1), lines: vec![text.trim().into()] }
}

/// An empty line starts a paragraph. Other line breaks are kept, except where a sentence was merely wrapped.
pub(super) fn blocks(text: &str) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut follows_text = false;
    for line in text.replace("\r\n", "\n").split(['\n', '\r']) {
        if line.trim().is_empty() {
            follows_text = false;
            continue;
        }
        let next = read_line(line.trim());
        match blocks.last_mut().filter(|_| follows_text) {
            Some(block) if next.kind == Kind::Paragraph && continues(line, block.kind) => {
                let last = block.lines.len() - 1;
                block.lines[last] += &format!(" {}", line.trim());
            }
            Some(block) if next.kind == block.kind => block.lines.extend(next.lines),
            _ => blocks.push(next),
        }
        follows_text = true;
    }
    blocks
}

fn continues(line: &str, kind: Kind) -> bool {
    let is_under_an_item = kind != Kind::Paragraph && line.starts_with([' ', '\t']);
    is_under_an_item || line.trim_start().starts_with(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_ending_gives_the_same_blocks() {
        let text = "We record\nthree things:\n- clicks\n- times, in\n  UTC\n \n2. Stop\n3) Ask\nDr A\nRoom 4";
        let block =
            |kind, start, lines: &[&str]| Block { kind, start, lines: lines.iter().map(|&line| line.into()).collect() };
        let expected = [
            block(Kind::Paragraph, 1, &["We record three things:"]),
            block(Kind::Bullets, 1, &["clicks", "times, in UTC"]),
            block(Kind::Numbers, 2, &["Stop", "Ask"]),
            block(Kind::Paragraph, 1, &["Dr A", "Room 4"]),
        ];
        for ending in ["\n", "\r\n", "\r"] {
            assert_eq!(blocks(&text.replace('\n', ending)), expected);
        }
    }
}
