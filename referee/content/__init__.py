"""What hosts write: tables from spreadsheets, and the formula language."""
