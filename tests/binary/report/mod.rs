//! Charts, tables and pages.
