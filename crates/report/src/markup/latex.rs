use crate::{Table, printable};

fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '`' => r"\textasciigrave{}".into(),
        // These would be read as part of the line end before them.
        '[' | '*' => format!("{{{character}}}"),
        '−' => "$-$".into(),
        'α' => r"$\alpha$".into(),
        '×' => r"$\times$".into(),
        other => other.into(),
    };
    printable(text)
        .chars()
        .map(escape)
        .collect::<String>()
        .replace("--", "-{}-")
        .replace("--", "-{}-")
        .replace('–', "--")
}

impl Table {
    /// Needs the `booktabs` package.
    pub fn latex(&self) -> String {
        let line = |cells: Vec<String>| format!("    {} \\\\\n", cells.join(" & "));
        let alignment: String =
            (0..self.columns.len()).map(|column| if self.is_numeric(column) { 'r' } else { 'l' }).collect();
        let titles = line(self.columns.iter().map(|title| escaped(title)).collect());
        let rows: String =
            self.rows.iter().map(|row| line(row.iter().map(|cell| escaped(&cell.shown())).collect())).collect();
        format!(
            "% \\usepackage{{booktabs}}\n\\begin{{table}}\n  \\centering\\small\n  \\caption{{{}}}\n  \\label{{tab:{}}}\n  \\begin{{tabular}}{{{alignment}}}\n    \
             \\toprule\n{titles}    \\midrule\n{rows}    \\bottomrule\n  \\end{{tabular}}\n\\end{{table}}\n",
            escaped(&self.full_caption()),
            self.name
        )
    }
}
