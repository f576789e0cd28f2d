"""The lists that staff keep in spreadsheets: chips and card barcodes."""
