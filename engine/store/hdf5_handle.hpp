#pragma once

#include <hdf5.h>

#include "engine/store/document.hpp"

// What hdf5_writer.cpp and hdf5_reader.cpp share. Nothing else sees HDF5.

namespace croupier::hdf5 {

template <class Status>
Status checked(Status status) {
  require(status >= 0, kUnreadable);
  return status;
}

/// Owns an identifier of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// For reading and writing datasets. By default HDF5 clears a megabyte or two for every text.
class Transfer : public Handle {
 public:
  Transfer() : Handle(H5Pcreate(H5P_DATASET_XFER)) {
    checked(H5Pset_buffer(*this, std::size_t{1} << 13, nullptr, nullptr));
  }
};

/// Files live in memory, so that HDF5 takes no lock (which fails on NFS and Lustre) and never meets
/// a full disk. Its error stack is kept off the user's screen.
inline hid_t new_memory_access() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const hid_t access = checked(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_fapl_core(access, std::size_t{1} << 18, false));
  return access;
}

/// A name that no real file can have, since HDF5 looks on disk before it uses an image.
inline constexpr const char* kNoPath = "/dev/null/image";

inline hid_t new_text_type(H5T_cset_t characters = H5T_CSET_UTF8) {
  const hid_t type = checked(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, H5T_VARIABLE));
  checked(H5Tset_cset(type, characters));
  return type;
}

}  // namespace croupier::hdf5
