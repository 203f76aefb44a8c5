"""The guide inside the program: Naive Bayes in pictures, getting around, and the glossary."""
