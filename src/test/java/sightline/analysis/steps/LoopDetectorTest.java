package sightline.analysis.steps;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sightline.storage.column.LongColumn;

class LoopDetectorTest {
    /** Returns the iterations, with a letter for each symbol. */
    private static List<String> splitIterations(String sequence) {
        return LoopDetector.findIterations(LongColumn.fromFunction(sequence.length(), sequence::charAt), new long[128])
                .stream()
                .flatMap(boundaries -> IntStream.range(1, boundaries.size())
                        .mapToObj(index -> sequence.substring(boundaries.getInt(index - 1), boundaries.getInt(index))))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "abc", "aab", "hhabhhabhhabcd", "cdabababab", "cabababababd", "abcb"})
    void repeatedBodyIsTheIteration(String body) {
        assertThat(splitIterations("XY" + body.repeat(20) + "Z")).hasSize(20).containsOnly(body);
    }

    @Test
    void callOfTheLoopThatAlsoPrecedesItIsNoIteration() {
        assertThat(splitIterations("c" + "abc".repeat(20))).hasSize(20).containsOnly("abc");
    }

    @Test
    void alternatingDirectionsAreTwoIterations() {
        String x = "cdg".repeat(3);
        String z = "hig".repeat(3);
        assertThat(splitIterations("ab" + (x + z + z + x).repeat(10) + "ab"))
                .hasSize(20)
                .containsOnly(x + z, z + x);
    }

    @Test
    void solverWithVaryingIterationCountIsInsideTheStep() {
        List<String> steps = new Random(1)
                .ints(30, 20, 60)
                .mapToObj(count -> "abc" + "xy".repeat(count) + "defghi")
                .toList();
        assertThat(splitIterations(String.join("", steps))).isEqualTo(steps);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "abcdefgh", "abab", "abcdefghijklmnopqrstuvwxyzzz"})
    void sequenceWithoutMainLoopHasNoIterations(String sequence) {
        assertThat(splitIterations(sequence)).isEmpty();
    }
}
