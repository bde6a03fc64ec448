//! Named columns of one length.

use indexmap::IndexMap;

use crate::{Cell, Kind};

/// Values of one kind, some of which may be unknown.
#[derive(Debug, Clone)]
pub struct Column {
    kind: Kind,
    cells: Vec<Cell>,
}

impl Column {
    /// A column of the narrowest kind that holds all the cells, which are converted to it.
    pub fn new(cells: Vec<Cell>) -> Self {
        Self::with_default_kind(Kind::Float, cells)
    }

    /// As [`Self::new`], with the kind to take if no value is known.
    pub fn with_default_kind(kind: Kind, mut cells: Vec<Cell>) -> Self {
        let widest = cells
            .iter()
            .filter_map(Cell::kind)
            .reduce(|a, b| match (a, b) {
                _ if a == b => a,
                (Kind::Int | Kind::Float, Kind::Int | Kind::Float) => Kind::Float,
                _ => Kind::Text,
            });
        let kind = widest.unwrap_or(kind);
        for cell in cells
            .iter_mut()
            .filter(|cell| cell.kind().is_some_and(|k| k != kind))
        {
            *cell = match kind {
                Kind::Float => cell.number().into(),
                _ => cell.to_string().as_str().into(),
            };
        }
        Self { kind, cells }
    }

    /// The type of its known values.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its values.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

/// A table.
#[derive(Debug, Clone, Default)]
pub struct Frame {
    columns: IndexMap<String, Column>,
}

impl Frame {
    /// Adds a column at the right.
    ///
    /// # Panics
    /// If its length is not that of the others.
    pub fn insert(&mut self, name: &str, column: Column) {
        assert!(self.columns.is_empty() || column.cells.len() == self.height());
        self.columns.insert(name.to_owned(), column);
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.columns
            .first()
            .map_or(0, |(_, column)| column.cells.len())
    }

    /// The column of that name.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.get(name)
    }

    /// The columns, from the left.
    pub fn columns(&self) -> impl Iterator<Item = (&str, &Column)> {
        self.columns
            .iter()
            .map(|(name, column)| (name.as_str(), column))
    }
}

/// Builds a table from rows that need not all have the same columns.
#[derive(Debug, Default)]
pub struct FrameBuilder {
    columns: IndexMap<String, Vec<Cell>>,
    height: usize,
}

impl FrameBuilder {
    /// Gives a column its place, whether or not a row will fill it.
    pub fn declare(&mut self, name: &str) -> &mut Vec<Cell> {
        let index = self.columns.get_index_of(name);
        let index =
            index.unwrap_or_else(|| self.columns.insert_full(name.to_owned(), Vec::new()).0);
        &mut self.columns[index]
    }

    /// Adds a row. What it leaves out is unknown.
    pub fn push<'a>(&mut self, row: impl IntoIterator<Item = (&'a str, Cell)>) {
        let height = self.height;
        for (name, cell) in row {
            let cells = self.declare(name);
            cells.resize(height, Cell::Null);
            cells.push(cell);
        }
        self.height += 1;
    }

    /// The table.
    pub fn finish(self) -> Frame {
        Frame {
            columns: self.into_columns().collect(),
        }
    }

    /// The columns, all of one length.
    pub fn into_columns(self) -> impl Iterator<Item = (String, Column)> {
        self.columns.into_iter().map(move |(name, mut cells)| {
            cells.resize(self.height, Cell::Null);
            (name, Column::new(cells))
        })
    }
}
