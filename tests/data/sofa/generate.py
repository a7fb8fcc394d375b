#!/usr/bin/env python3
"""Writes one small, made-up head in each of the ways that SOFA files are stored. Needs h5py and netCDF4."""
import h5py
import netCDF4
import numpy as np

M, N = 12, 20
# Each sample tells its own place, as sofa_test expects.
RESPONSES = (1 + np.arange(M * 2 * N).reshape(M, 2, N)) / 512
SOURCES = np.array([[30 * m, 20 * (m % 3) - 20, 2] for m in range(M)])
VARIABLES = {  # Dimensions, values, and the coordinates' type.
    "Data.IR": ("MRN", RESPONSES, None),
    "Data.SamplingRate": ("I", [48000], None),
    "Data.Delay": ("IR", [[0, 3]], None),
    "SourcePosition": ("MC", SOURCES, "spherical"),
    "ListenerPosition": ("IC", [[0, 0, 0]], "cartesian"),
    "ListenerView": ("IC", [[1, 0, 0]], "cartesian"),
    "ListenerUp": ("IC", [[0, 0, 1]], None),
}


def with_netcdf(name, number_type, note_count, unlimited=False, **storage):
    with netCDF4.Dataset(name, "w") as file:
        for i in range(note_count):
            file.setncattr(f"Note{i}", "x" * (5000 if i == 3 else 4))
        file.DataType = "FIR"
        for letter, size in dict(M=None if unlimited else M, R=2, N=N, I=1, C=3).items():
            file.createDimension(letter, size)
        for key, (dimensions, values, coordinates) in VARIABLES.items():
            chunks = dict(chunksizes=(5, 1, 8)) if storage and key == "Data.IR" else {}
            variable = file.createVariable(key, number_type, tuple(dimensions), **storage, **chunks)
            variable[:] = values
            if coordinates:
                variable.Type = coordinates


def with_h5py(name, version, **storage):
    with h5py.File(name, "w", libver=version) as file:
        file.attrs["DataType"] = "FIR"
        for key, (_, values, coordinates) in VARIABLES.items():
            is_responses = key == "Data.IR"
            variable = file.create_dataset(key, data=values, dtype=">f4" if is_responses else "<i4",
                                           **(storage if is_responses else {}))
            if coordinates:
                variable.attrs["Type"] = coordinates


with_netcdf("netcdf_plain.sofa", "f8", 2)
with_netcdf("netcdf_packed.sofa", "f8", 60, unlimited=True, zlib=True, shuffle=True, fletcher32=True)
with_h5py("h5py_earliest.sofa", "earliest", chunks=(1, 1, 7), compression="gzip")
with_h5py("h5py_latest.sofa", "latest")
