//! Tables on standard output. The widths are set first, so that each row can follow its run.

/// A heading, and the least width of the cells under it.
#[derive(Clone, Copy)]
pub enum Column {
    Text(&'static str, usize),
    Number(&'static str, usize),
}

pub struct Table<const N: usize>(pub [Column; N]);

impl<const N: usize> Table<N> {
    pub fn heading(&self) -> String {
        self.line(self.0.map(|(Column::Text(name, _) | Column::Number(name, _))| name.into()))
    }

    pub fn line(&self, cells: [String; N]) -> String {
        let padded = self.0.iter().zip(cells).map(|(column, cell)| match *column {
            Column::Text(_, width) => format!("  {cell:width$}"),
            Column::Number(_, width) => format!(" {cell:>width$}"),
        });
        padded.collect::<String>().trim().into()
    }
}

pub fn cell(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}
