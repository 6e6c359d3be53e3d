package sightline.timeline.draw;

import java.util.Optional;
import sightline.analysis.scope.Scope;
import sightline.analysis.steps.ProcessSteps;
import sightline.timeline.select.EventFlow;
import sightline.timeline.select.SearchMatches;

/** What is drawn over the events: the selection, the search matches, the scope, MPI messages, steps and the critical path. */
public record Overlays(
        Optional<EventFlow> flow,
        Optional<SearchMatches> matches,
        Scope scope,
        boolean showsMessages,
        ProcessSteps steps,
        Optional<PathOverlay> path) {
    public Overlays(Optional<EventFlow> flow, Optional<SearchMatches> matches, Scope scope, boolean showsMessages) {
        this(flow, matches, scope, showsMessages, ProcessSteps.NONE, Optional.empty());
    }
}
