"""What a rule set declares: entities, outcomes, forms, and the types of their values."""
