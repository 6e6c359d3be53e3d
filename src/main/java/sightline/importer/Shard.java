package sightline.importer;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The share of the input files that one of several parallel tasks indexes. {@code index} starts at 0. */
public record Shard(int index, int count) {
    public static final Shard ALL = new Shard(0, 1);

    /**
     * The variables of Open MPI, of MPICH and its derivatives, and of srun. An mpirun in a Slurm job inherits those of srun, so they
     * come last. {@code SLURM_NTASKS} is not used, since a batch script has it too, and is only one task.
     */
    private static final List<Map.Entry<String, String>> LAUNCHER_VARIABLES = List.of(
            Map.entry("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
            Map.entry("PMI_RANK", "PMI_SIZE"),
            Map.entry("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"),
            Map.entry("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"));

    /** Returns {@link #ALL} outside a launcher. */
    public static Shard fromEnvironment(Map<String, String> environment) {
        return findTask(environment).orElse(ALL);
    }

    /** Returns empty outside a launcher. */
    public static Optional<Shard> findTask(Map<String, String> environment) {
        return LAUNCHER_VARIABLES.stream()
                .map(names ->
                        new Shard(parseNumber(environment, names.getKey()), parseNumber(environment, names.getValue())))
                .filter(shard -> shard.index >= 0 && shard.index < shard.count)
                .findFirst();
    }

    private static int parseNumber(Map<String, String> environment, String name) {
        String value = environment.getOrDefault(name, "");
        return value.matches("\\d{1,9}") ? Integer.parseInt(value) : -1;
    }

    <T> List<T> selectItems(List<T> items) {
        return IntStream.range(0, items.size())
                .filter(item -> item % count == index)
                .mapToObj(items::get)
                .toList();
    }
}
