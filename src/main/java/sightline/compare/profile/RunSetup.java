package sightline.compare.profile;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.model.Gpu;
import sightline.model.RankList;
import sightline.model.RecordingInfo;
import sightline.model.Run;
import sightline.model.Session;

/**
 * How a run was made and recorded, from its metadata. Unknown texts are empty.
 *
 * @param ranks the recorded ones, such as {@code 0-3}
 * @param rankCount the number of those, and 1 without MPI
 * @param jobSize the number of ranks of the job, recorded or not
 * @param program the base name
 * @param argumentChecksum 16 bits, which tell that arguments differ and cannot reveal them
 */
public record RunSetup(
        String ranks,
        int rankCount,
        int jobSize,
        String gpus,
        String drivers,
        String profilers,
        String program,
        int argumentChecksum,
        List<EventKind> eventKinds) {
    public static RunSetup describeRun(Run run) {
        Session session = run.recordings().getFirst().info().session();
        CRC32 checksum = new CRC32();
        checksum.update(String.join("\0", session.arguments()).getBytes(StandardCharsets.UTF_8));
        int rankCount = Math.max(1, run.getRanks().size());
        return new RunSetup(
                RankList.formatRanks(run.getRanks()),
                rankCount,
                Math.max(rankCount, run.findWorldSize().orElse(0)),
                joinDistinct(run, info -> info.machine().gpus().stream().map(Gpu::name)),
                joinDistinct(run, info -> Stream.of(info.machine().driver())),
                joinDistinct(run, info -> Stream.of(info.session().tool())),
                session.program().replaceFirst("(?s).*[/\\\\]", ""),
                (int) checksum.getValue() & 0xFFFF,
                List.copyOf(run.getEventKinds()));
    }

    private static String joinDistinct(Run run, Function<RecordingInfo, Stream<String>> texts) {
        return run.recordings().stream()
                .flatMap(recording -> texts.apply(recording.info()))
                .filter(text -> !text.isEmpty())
                .distinct()
                .sorted()
                .collect(Collectors.joining(" and "));
    }

    public boolean hasData(Api api) {
        return !Collections.disjoint(eventKinds, api.getEventKinds());
    }

    public boolean hasGpuWork() {
        return !Collections.disjoint(eventKinds, EventKind.GPU_WORK);
    }

    /** Returns text such as {@code 4} or {@code 4 of 12}. */
    public String formatRankCount() {
        return rankCount + (jobSize > rankCount ? " of " + jobSize : "");
    }
}
