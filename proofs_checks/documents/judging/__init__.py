"""Judge one step: prove it from the least that the text gives, or accuse it under the most."""
