use crate::{Cell, Table, printable};

/// Text of more characters than this wraps.
const LONGEST_LINE: usize = 60;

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
    fn latex_column(&self, column: usize) -> &'static str {
        match self.rows.iter().any(|row| row[column].shown().chars().count() > LONGEST_LINE) {
            _ if self.is_numeric(column) => "r",
            true if self.columns.len() == 1 => r"p{0.95\linewidth}",
            true => r"p{0.4\linewidth}",
            false => "l",
        }
    }

    /// Needs the `booktabs` package. With `graphicx` too, a table that is too wide shrinks to fit.
    pub fn latex(&self) -> String {
        let line = |cells: Vec<String>| format!("    {} \\\\\n", cells.join(" & "));
        let alignment: String = (0..self.columns.len()).map(|column| self.latex_column(column)).collect();
        let title = |(column, title): (usize, &String)| match title.rsplit_once(' ') {
            Some((first, last)) if title.len() > 10 && self.is_numeric(column) => {
                format!(r"\shortstack[r]{{{}\\{}}}", escaped(first), escaped(last))
            }
            _ => escaped(title),
        };
        let titles = line(self.columns.iter().enumerate().map(title).collect());
        let row = |row: &Vec<Cell>| line(row.iter().map(|cell| escaped(&cell.shown())).collect());
        let rows: String = self.rows.iter().map(row).collect();
        let (caption, name) = (escaped(&self.full_caption()), &self.name);
        format!(
            r"% \usepackage{{booktabs,graphicx}}
\begin{{table}}
  \centering\small\setlength{{\tabcolsep}}{{4pt}}\providecommand{{\resizebox}}[3]{{#3}}
  \caption{{{caption}}}
  \label{{tab:{name}}}
  \resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{\begin{{tabular}}{{{alignment}}}
    \toprule
{titles}    \midrule
{rows}    \bottomrule
  \end{{tabular}}}}
\end{{table}}
"
        )
    }
}
