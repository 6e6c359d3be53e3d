package sightline.model;

import java.util.List;

/** The host on which a recording was made. Unknown strings are empty. */
public record Machine(String host, String driver, String cuda, List<Gpu> gpus) {}
