package sightline.analysis.steps;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Assigns each step of a process to a {@link StepClass}, by its duration alone. */
final class StepPattern {
    /** Periods and drift are measured at this quantile, since the median is slow itself if every second step is. */
    private static final double FAST_QUANTILE = 1.0 / 3;

    /** A periodic step takes at least this many times that quantile. */
    private static final double MIN_PERIODIC_RATIO = 1.2;

    private static final int MAX_PERIOD_COUNT = 3;

    /** An outlier takes between these multiples of the baseline: the more, the more the other steps scatter. */
    private static final double MIN_OUTLIER_RATIO = 1.5;

    private static final double MAX_OUTLIER_RATIO = 3;

    /** Between those limits, it is this many times as far from the baseline as the 90th percentile. */
    private static final double OUTLIER_DISTANCE = 10;

    /** The quantiles of the thirds of a drifting run are in order, and the outer ones differ by this ratio. */
    private static final double MIN_DRIFT_RATIO = 1.2;

    private static final int MIN_DRIFT_STEPS = 15;

    private final ScopedSteps steps;
    private final List<StepClass> classes = new ArrayList<>(List.of(StepClass.USUAL));
    private final byte[] classIds;
    private final double medianNs;
    private double slopeNs;
    private double outlierRatio;

    /** {@code steps} must not be empty. */
    StepPattern(ScopedSteps steps) {
        this.steps = steps;
        classIds = new byte[steps.size()];
        medianNs = steps.computeQuantileNs(0, steps.size(), 0.5);
        if (steps.size() >= ProcessSteps.MIN_COUNT) {
            detectDrift();
            markPeriodicSteps();
            markWarmUp();
            markOutliers();
            markSteps(
                    new StepClass(StepClass.Kind.DRIFT, 0),
                    position -> slopeNs != 0 && position >= steps.size() - steps.size() / 3);
        }
    }

    private void detectDrift() {
        int third = steps.size() / 3;
        if (steps.size() >= MIN_DRIFT_STEPS) {
            double earlyNs = steps.computeQuantileNs(0, third, FAST_QUANTILE);
            double middleNs = steps.computeQuantileNs(third, steps.size() - third, FAST_QUANTILE);
            double lateNs = steps.computeQuantileNs(steps.size() - third, steps.size(), FAST_QUANTILE);
            if (Math.max(earlyNs, lateNs) > MIN_DRIFT_RATIO * Math.min(earlyNs, lateNs)
                    && Math.abs(middleNs - (earlyNs + lateNs) / 2) < Math.abs(lateNs - earlyNs) / 3) {
                slopeNs = (lateNs - earlyNs) / (steps.size() - third);
            }
        }
    }

    /** The baseline is the median or, in the slower half of a drifting run, the trend. */
    private double getRatioToBaseline(int position) {
        return getRatioTo(medianNs, position);
    }

    private double getRatioTo(double baselineNs, int position) {
        return steps.durations().get(position)
                / Math.max(1, baselineNs + Math.max(0, slopeNs * (position - steps.size() / 2.0)));
    }

    private IntStream streamUsualSteps() {
        return IntStream.range(0, steps.size()).filter(position -> classIds[position] == 0);
    }

    private void markSteps(StepClass stepClass, IntPredicate filter) {
        classes.add(stepClass);
        streamUsualSteps().filter(filter).forEach(position -> classIds[position] = (byte) (classes.size() - 1));
    }

    private void markPeriodicSteps() {
        double fastNs = steps.computeQuantileNs(0, steps.size(), FAST_QUANTILE);
        IntPredicate isSlow = position -> getRatioTo(fastNs, position) > MIN_PERIODIC_RATIO;
        for (int count = 0; count < MAX_PERIOD_COUNT; count++) {
            IntList slowNumbers =
                    IntArrayList.toList(streamUsualSteps().filter(isSlow).map(steps::getNumber));
            Optional<Period> found = Period.findPeriod(
                    slowNumbers, steps.getNumber(0), steps.getNumber(steps.size() - 1), ProcessSteps.MIN_COUNT);
            if (found.isEmpty()) {
                return;
            }
            Period period = found.orElseThrow();
            markSteps(
                    new StepClass(StepClass.Kind.PERIODIC, period.length()),
                    isSlow.and(position -> period.containsStep(steps.getNumber(position))));
        }
    }

    private void markWarmUp() {
        if (steps.getNumber(0) == 1 && getRatioToBaseline(0) > ScopedSteps.WARM_UP_RATIO) {
            int count = steps.countWarmUpSteps();
            markSteps(new StepClass(StepClass.Kind.WARM_UP, 0), position -> position < count);
        }
    }

    private void markOutliers() {
        double[] ratios = streamUsualSteps()
                .mapToDouble(this::getRatioToBaseline)
                .sorted()
                .toArray();
        double scatter = ratios[(int) (0.9 * (ratios.length - 1))] - 1;
        outlierRatio = Math.clamp(1 + OUTLIER_DISTANCE * scatter, MIN_OUTLIER_RATIO, MAX_OUTLIER_RATIO);
        markSteps(new StepClass(StepClass.Kind.OUTLIER, 0), position -> getRatioToBaseline(position) > outlierRatio);
    }

    /** Returns the classes by id. The first is the usual one, and others can be empty. */
    List<StepClass> getClasses() {
        return classes;
    }

    int getClassId(int position) {
        return classIds[position];
    }

    /** Returns true if the step takes as long as an outlier, regardless of its class. */
    boolean isSlow(int position) {
        return outlierRatio > 0 && getRatioToBaseline(position) > outlierRatio;
    }
}
