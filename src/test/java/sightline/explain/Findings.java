package sightline.explain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.explain.rules.Finding;
import sightline.model.Run;
import sightline.util.Progress;

/** Test helpers that run the explain rules. */
final class Findings {
    static final long US = 1000;
    static final long MS = 1_000_000;

    private Findings() {}

    static Explanation explainRun(Run run) {
        return Explanation.explainRun(new AnalysisCache(run), Scope.ALL, new Progress());
    }

    static List<String> getRuleIds(Run run) {
        return explainRun(run).findings().stream().map(Finding::ruleId).toList();
    }

    /** Asserts that the run has exactly one finding, of the given rule, and returns it. */
    static Finding getOnlyFinding(Run run, String rule) {
        List<Finding> findings = explainRun(run).findings();
        assertThat(findings).extracting(Finding::ruleId).containsExactly(rule);
        return findings.getFirst();
    }

    /** Calls the consumer with the start time of each step. */
    static void forEachStep(int count, long period, LongConsumer step) {
        LongStream.range(0, count).forEach(number -> step.accept(US + number * period));
    }
}
