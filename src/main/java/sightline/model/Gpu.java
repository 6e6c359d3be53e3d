package sightline.model;

/**
 * A physical GPU. Unknown strings are empty, and unknown numbers are 0.
 *
 * @param identity unique across the files of a run
 * @param index the device number on its host
 * @param busLocation tells GPUs apart that ranks with different visible devices give one number
 */
public record Gpu(
        String identity,
        int index,
        String busLocation,
        String name,
        int multiprocessors,
        Multiprocessor multiprocessor) {

    /** A CUDA device number of one process. */
    public record Key(long pid, int device) {}
}
