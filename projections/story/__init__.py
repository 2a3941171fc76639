"""Turns outcomes into prose, for the chronicle and for a report's news.

`answers` puts each answer beside its action, `deeds` takes the story out of each outcome, `paragraphs` groups the
deeds, and `prose` folds them into sentences. All of it works on events that have been through the audience filter.
"""
