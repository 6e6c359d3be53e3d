package sightline.report.path;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sightline.testing.JobBuilder;
import sightline.testing.TraceBuilder;
import sightline.testing.Traces;

/** Simulates random programs forward, keeps the longest path to each point, and compares the last with the backward trace. */
class RandomProgramTest {
    private static final int LEGACY_STREAM = 7;
    private static final int BLOCKING_STREAM = 13;
    private static final List<Integer> STREAMS = List.of(LEGACY_STREAM, BLOCKING_STREAM, 14, 15);

    private final List<SimulatedRank> ranks = new ArrayList<>();
    private Random random = new Random(0);

    /** A time, and the activities of the longest path to it. */
    private record Point(long timeNs, Map<String, Long> path) {
        Point append(String name, long durationNs) {
            Map<String, Long> longer = new HashMap<>(path);
            longer.merge(name, durationNs, Long::sum);
            return new Point(timeNs + durationNs, longer);
        }

        Point selectLater(Point other) {
            return other.timeNs > timeNs ? other : this;
        }
    }

    private final class SimulatedRank {
        private final JobBuilder.Rank builder;
        private final TraceBuilder trace;
        private final Map<Integer, Point> streamEnds = new HashMap<>();
        private final Map<Integer, Point> events = new HashMap<>();
        private final Point origin = new Point(10, Map.of("(outside the traced events)", 1L, "MPI_Init", 9L));
        private Point now = origin;

        SimulatedRank(JobBuilder job, int number) {
            builder = job.getRank(number);
            trace = builder.getTrace();
            for (int stream : STREAMS) {
                int flag = stream == LEGACY_STREAM ? 3 : stream == BLOCKING_STREAM ? 1 : 2;
                trace.addRow("TARGET_INFO_CUDA_STREAM", "processId", 100 + number, "streamId", stream, "flag", flag);
            }
        }

        private Point getStreamEnd(int stream) {
            int implicit =
                    stream == LEGACY_STREAM ? BLOCKING_STREAM : stream == BLOCKING_STREAM ? LEGACY_STREAM : stream;
            return streamEnds.getOrDefault(stream, origin).selectLater(streamEnds.getOrDefault(implicit, origin));
        }

        /** Adds a call that returns shortly after {@code awaited}. Returns its start. */
        private long addCall(String name, Point awaited) {
            long startNs = now.timeNs;
            now = now.selectLater(awaited).append(name, 100);
            trace.addCall(name, startNs, now.timeNs);
            return startNs;
        }

        private void addSynchronization(String name, Point awaited, Object... columns) {
            trace.addGpuWork("SYNCHRONIZATION", addCall(name, awaited) + 1, now.timeNs - 1, columns);
        }

        void synchronizeDevice() {
            addCall("cudaDeviceSynchronize", streamEnds.values().stream().reduce(origin, Point::selectLater));
        }

        void runRandomOperation() {
            int stream = STREAMS.get(random.nextInt(STREAMS.size()));
            int event = random.nextInt(1, 3);
            trace.setStream(0, stream);
            switch (random.nextInt(12)) {
                case 0, 1, 2 -> {
                    String name = "host" + "abc".charAt(random.nextInt(3));
                    long startNs = now.timeNs;
                    now = now.append(name, random.nextLong(1000, 1_000_000));
                    trace.addNvtx(name, startNs, now.timeNs);
                }
                case 3 -> addSynchronization("cudaStreamSynchronize", getStreamEnd(stream));
                case 4 -> synchronizeDevice();
                case 5 -> {
                    trace.addGpuWork("CUDA_EVENT", addCall("cudaEventRecord", now), now.timeNs, "eventId", event);
                    events.put(event, getStreamEnd(stream));
                }
                case 6 ->
                    Optional.ofNullable(events.get(event))
                            .ifPresent(
                                    recorded -> addSynchronization("cudaEventSynchronize", recorded, "eventId", event));
                case 7 ->
                    Optional.ofNullable(events.get(event))
                            .filter(_ -> stream > BLOCKING_STREAM)
                            .ifPresent(recorded -> {
                                addSynchronization("cudaStreamWaitEvent", now, "eventId", event);
                                streamEnds.put(stream, getStreamEnd(stream).selectLater(recorded));
                            });
                default -> {
                    String name = "kernel" + random.nextInt(6);
                    addCall("cudaLaunchKernel", now);
                    Point start = now.selectLater(getStreamEnd(stream));
                    Point end = start.append(name, random.nextLong(1000, 2_000_000));
                    trace.addKernel(name, start.timeNs, end.timeNs);
                    streamEnds.put(stream, end);
                }
            }
        }
    }

    private void runCollective(String name) {
        Point end = ranks.stream()
                .map(rank -> rank.now)
                .reduce(Point::selectLater)
                .orElseThrow()
                .append(name, 200);
        for (SimulatedRank rank : ranks) {
            if (name.equals("MPI_Finalize")) {
                rank.builder.addCall(name, rank.now.timeNs, end.timeNs);
            } else {
                rank.builder.addCollective(name, rank.now.timeNs, end.timeNs);
            }
            rank.now = end;
        }
    }

    /** The send is too short for a receive to be posted during it, so it never waits. */
    private void sendMessage(int from, int to) {
        SimulatedRank sender = ranks.get(from);
        SimulatedRank receiver = ranks.get(to);
        Point received = receiver.now.selectLater(sender.now).append("MPI_Recv", 303);
        sender.builder.addSend(to, 0, 8, sender.now.timeNs, sender.now.timeNs + 1);
        receiver.builder.addReceive(from, 0, 8, receiver.now.timeNs, received.timeNs);
        sender.now = sender.now.append("MPI_Send", 1);
        receiver.now = received;
    }

    /** Host code of a random length keeps any two ranks from arriving at once, where either would be right. */
    private void separateRanks() {
        ranks.forEach(rank -> rank.now = rank.now.append("(no NVTX range)", random.nextLong(1000, 100_000)));
    }

    static IntStream getSeeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("getSeeds")
    void pathEqualsTheLongestPath(int seed, @TempDir Path directory) {
        random = new Random(seed * 7919L);
        int rankCount = 1 + seed % 3;
        JobBuilder job = new JobBuilder(rankCount);
        IntStream.range(0, rankCount).forEach(number -> ranks.add(new SimulatedRank(job, number)));
        for (int round = 0; round < 12; round++) {
            random.ints(10L * rankCount, 0, rankCount)
                    .forEach(number -> ranks.get(number).runRandomOperation());
            separateRanks();
            int from = random.nextInt(rankCount);
            if (rankCount == 1 || random.nextInt(3) == 0) {
                runCollective("MPI_Barrier");
            } else {
                sendMessage(from, (from + 1) % rankCount);
            }
        }
        ranks.forEach(SimulatedRank::synchronizeDevice);
        separateRanks();
        runCollective("MPI_Finalize");

        assertThat(Traces.getTotals(
                        Traces.buildTable(job.openRun(directory), "critical_path_sum"), "Total Time (ns)", "Name"))
                .isEqualTo(ranks.getFirst().now.path);
    }
}
