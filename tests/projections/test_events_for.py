"""Leaving out the figures that a viewer may not see changes nothing that the viewer is shown."""

from turnledger.domain.filter import seen_by


def test_each_viewer_sees_the_same_as_in_the_whole_events(played):
    history = played.history()
    for viewer in ("public", history.founding_actors[0]):
        for entry in history.entries():
            whole, cut = history.events_of(entry), history.events_for(viewer, entry)
            assert [seen_by(viewer, event) for event in cut] == [seen_by(viewer, event) for event in whole]
