package sightline.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class MomentsTest {
    private static Moments createMoments(double... values) {
        Moments moments = new Moments();
        Arrays.stream(values).forEach(moments::addValue);
        return moments;
    }

    @Test
    void varianceIsExactForSmallDeviationsFromALargeMean() {
        assertThat(createMoments(1e15 + 1, 1e15 + 2, 1e15 + 3).getVariance()).isEqualTo(1);
        assertThat(createMoments(7).getVariance()).isZero();
        assertThat(createMoments().getVariance()).isZero();
    }

    @Test
    void mergeCountsTheDistanceBetweenMeansAndPoolingDoesNot() {
        Moments low = createMoments(1, 3);
        Moments high = Moments.createFromSummary(2, 12, 2);
        assertThat(Moments.computePooledVariance(List.of(low, high))).isEqualTo(2);

        low.merge(high);
        // The values 1, 3, 11 and 13 deviate from their mean by 6, 4, 4 and 6.
        assertThat(low.getVariance()).isCloseTo((36 + 16 + 16 + 36) / 3.0, within(1e-12));
    }

    @Test
    void mergingIntoEmptyMomentsKeepsVariance() {
        Moments values = new Moments();
        values.addValue(1);
        values.addValue(3);
        Moments merged = new Moments();
        merged.merge(values);

        assertThat(merged.getVariance()).isEqualTo(2);
    }
}
