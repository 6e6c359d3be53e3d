package sightline.timeline.select;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sightline.model.EventRef;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;
import sightline.timeline.Timeline;
import sightline.timeline.Timelines;
import sightline.util.BadInputException;
import sightline.util.Progress;

class SearchMatchesTest {
    @TempDir
    Path directory;

    private static SearchMatches findMatches(Timeline timeline, String text, boolean regex) {
        return new SearchMatches(timeline, NameQuery.compileQuery(text, regex), new Progress());
    }

    @ParameterizedTest
    @CsvSource({
        "SAXPY,false,3",
        "step,false,3",
        "a.c:10,false,6",
        "a.c:.0,false,0",
        "a.c:.0,true,9",
        "^cu(launch|mem),true,6",
        "update a.c,false,3",
        "(,false,0"
    })
    void textAndRegexSearchIgnoreCase(String text, boolean regex, long count) {
        assertThat(findMatches(Timelines.createTimeline(Timelines.createSteps(), directory), text, regex)
                        .getCount())
                .isEqualTo(count);
    }

    @Test
    void steppingVisitsEveryMatchOnceInTimeOrder() {
        assertStepOrder(Timelines.openTimeline(Traces.HEAT_NAIVE), "heat.c:33");
        assertStepOrder(Timelines.createTimeline(Timelines.createRing(5, 3), directory), "MPI_");
    }

    @Test
    void nestedMatchesAreNotCountedTwice() {
        assertThat(findMatches(Timelines.openTimeline(Traces.NAIVE_RANK_0), "heat.c:24", false)
                        .getTotalNs())
                .isEqualTo(115_166_223);
    }

    private static void assertStepOrder(Timeline timeline, String text) {
        List<EventRef> expected = Timelines.getEvents(timeline)
                .filter(event -> event.getDescriptor().name().contains(text))
                .toList();
        SearchMatches matches = findMatches(timeline, text, false);
        List<EventRef> visited = new ArrayList<>();
        Optional<EventRef> current = Optional.empty();
        while (visited.size() < expected.size()) {
            Optional<EventRef> next =
                    matches.findAdjacentMatch(current, timeline.getBounds().fromNs(), 1);
            visited.add(next.orElseThrow());
            assertThat(matches.findMatchNumber(next.orElseThrow())).hasValue(visited.size());
            if (current.isPresent()) {
                assertThat(matches.findAdjacentMatch(next, 0, -1)).isEqualTo(current);
            }
            current = next;
        }
        assertThat(visited)
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(expected)
                .isSortedAccordingTo(
                        Comparator.comparingLong(event -> event.getTimeRange().fromNs()));
        assertThat(matches.findAdjacentMatch(current, 0, 1)).contains(visited.getFirst());
        assertThat(matches.getLongestEvent().orElseThrow().getTimeRange().getLengthNs())
                .isEqualTo(expected.stream()
                        .mapToLong(event -> event.getTimeRange().getLengthNs())
                        .max()
                        .orElseThrow());
    }

    @Test
    void malformedOrCatastrophicRegexIsRejected() {
        Timeline timeline = Timelines.createTimeline(new TraceBuilder().addNvtx("a".repeat(60), 1, 2), directory);
        assertThatThrownBy(() -> findMatches(timeline, "(", true))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("Not a regular expression");
        assertThatThrownBy(() -> findMatches(timeline, "(.*a){25}b", true))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("too long");
    }

    @Test
    void canceledSearchStopsMatching() {
        Timeline timeline = Timelines.createTimeline(
                new TraceBuilder().addNvtx("a", 1, 2).addNvtx("b", 3, 4).addNvtx("c", 5, 6), directory);
        Progress progress = new Progress();
        AtomicInteger requested = new AtomicInteger();
        assertThatThrownBy(() -> new SearchMatches(
                        timeline,
                        _ -> {
                            progress.cancel();
                            return requested.incrementAndGet() > 0;
                        },
                        progress))
                .isInstanceOf(CancellationException.class);
        assertThat(requested).hasValue(1);
    }
}
