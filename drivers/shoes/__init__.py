"""Card sources: a card-reading shoe, or a barcode scanner in the mouth of a plain one."""
