package sightline.compare.match;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.model.Run;
import sightline.testing.SharedTraces;
import sightline.testing.Traces;

class EditPropertyTest {
    private static final int EDITS = 400;

    @ParameterizedTest
    @ValueSource(strings = {"heat-naive", "heat-tuned"})
    void uneditedDirectivesOfSamplesMatchCorrectly(String sample) {
        assertMatchesAfterRandomEdits(Traces.openRun(Path.of("assets/samples", sample)));
    }

    @Tag("shared")
    @ParameterizedTest
    @ValueSource(
            strings = {
                "acc-f-async-on",
                "acc-f-async-off",
                "acc-c-heat-step1",
                "acc-c-heat-step5",
                "acc-c-laplace",
                "mpi-acc-f-p2p",
                "acc-f-managed-lu-batched"
            })
    void uneditedDirectivesOfNvhpcTracesMatchCorrectly(String trace) {
        assertMatchesAfterRandomEdits(SharedTraces.openRun(trace));
    }

    private static void assertMatchesAfterRandomEdits(Run run) {
        SiteCatalog catalog = new SiteCatalog();
        Traces.loadProcesses(run).forEach(catalog::addProcess);
        int matched = 0;
        for (long seed = 0; seed < EDITS; seed++) {
            RandomEdit edit = new RandomEdit(catalog.getSites(), seed);
            Map<SourceLine, SourceLine> found = new DirectiveMatcher(catalog.getSites(), edit.sites).getLineMatches();
            Map<SourceLine, SourceLine> expectedMatches = new HashMap<>(edit.moves);
            expectedMatches.keySet().removeAll(edit.ambiguous);

            assertThat(found.entrySet()).as("seed %d, none wrongly", seed).isSubsetOf(edit.moves.entrySet());
            assertThat(expectedMatches.entrySet())
                    .as("seed %d, all untouched", seed)
                    .isSubsetOf(found.entrySet());
            matched += found.size();
        }
        assertThat(matched).isGreaterThan(EDITS);
    }
}
