"""What every subject needs, with one mechanism for each need. It knows no subject."""
