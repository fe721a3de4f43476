"""What an assignment's notebook calls, on a student's machine: the data file and the receipts."""
