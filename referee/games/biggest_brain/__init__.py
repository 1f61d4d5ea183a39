"""The Biggest Brain: a race across a Bridg-It board, paid for with the answers to puzzles."""
