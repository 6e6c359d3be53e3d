package sightline.explain.rules;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import sightline.analysis.path.PathActivity;
import sightline.analysis.scope.ScopedProcess;
import sightline.explain.facts.RunFacts;

/** A rule that evaluates a whole run. */
interface RunRule {
    /** Receives each process, for a rule that needs more than the {@link RunFacts}. */
    default void addProcess(ScopedProcess scoped) {}

    /** Called after the last process, with the findings of the previous rules. */
    Optional<Finding> evaluateRun(List<Finding> previousFindings);

    /** Returns the kinds of activity on the critical path that the cost consists of, or none if all of it delays the path. */
    default Set<PathActivity.Kind> getPathKinds() {
        return Set.of();
    }

    /** Returns 0 if {@code rule} has no finding. */
    static long getCostNs(List<Finding> findings, String rule) {
        return findings.stream()
                .filter(finding -> finding.ruleId().equals(rule))
                .mapToLong(Finding::costNs)
                .sum();
    }
}
