"""A question's working as steps that can each go wrong, and the search for those that did."""
