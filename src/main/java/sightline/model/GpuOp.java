package sightline.model;

import org.jspecify.annotations.Nullable;

/** Describes an operation that a GPU executed. */
public sealed interface GpuOp extends EventDescriptor {

    /**
     * A kernel with its demangled name.
     *
     * @param launchConfig null if it was not recorded
     * @param baseName the name without its namespaces, template arguments and parameters
     */
    record Kernel(String name, @Nullable LaunchConfig launchConfig, String baseName, String mangledName)
            implements GpuOp {
        public Kernel(String name, @Nullable LaunchConfig launchConfig) {
            this(name, launchConfig, name, name);
        }
    }

    /** {@code cause} is that of a migration. */
    record Copy(CopyKind kind, MemoryKind source, MemoryKind target, MigrationCause cause) implements GpuOp {
        @Override
        public String name() {
            return "[CUDA memcpy " + kind.getTitle() + "]";
        }

        @Override
        public EventCategory getCategory() {
            return kind.isUpload()
                    ? EventCategory.UPLOAD
                    : kind.isDownload() ? EventCategory.DOWNLOAD : EventCategory.DATA;
        }
    }

    record Memset(MemoryKind memory) implements GpuOp {
        @Override
        public String name() {
            return "[CUDA memset]";
        }
    }

    /** A CUDA graph that was traced as a whole. The kernels inside it are not in the trace. */
    record Graph(int id) implements GpuOp {
        @Override
        public String name() {
            return "[CUDA graph " + id + "]";
        }
    }

    default boolean isMemoryOp() {
        return this instanceof Copy || this instanceof Memset;
    }

    /** Returns true for an NCCL kernel, which runs for as long as it waits for the other ranks. */
    default boolean isNccl() {
        return this instanceof Kernel kernel
                && (kernel.name().contains("ncclKernel") || kernel.name().contains("ncclDevKernel"));
    }

    /** Returns true for a kernel or a whole graph that is no communication. */
    default boolean isComputation() {
        return !isMemoryOp() && !isNccl();
    }

    default boolean isMigration() {
        return this instanceof Copy copy && copy.kind().isMigration();
    }

    @Override
    default EventKind getEventKind() {
        return switch (this) {
            case Kernel _ -> EventKind.KERNELS;
            case Copy _ -> EventKind.COPIES;
            case Memset _ -> EventKind.MEMSETS;
            case Graph _ -> EventKind.GRAPHS;
        };
    }
}
