#include <algorithm>

#include "engine/store/hdf5_handle.hpp"
#include "engine/store/hdf5_image.hpp"

namespace croupier {
namespace hdf5 {
namespace {

// Data this small is kept in the dataset's header, under its checksum.
constexpr std::size_t kMostCompactItems = 1024;

/// A scalar, a list or a list of lists, flattened.
struct Array {
  std::vector<hsize_t> shape;
  std::vector<const Json*> items;

  explicit Array(const Json& value) {
    for (const Json* level = &value; level->is_array(); level = &level->at(0)) {
      shape.push_back(level->size());
    }
    gather(value);
  }

  void gather(const Json& value) {
    if (!value.is_array()) return items.push_back(&value);
    for (const Json& item : value) gather(item);
  }

  template <class Convert>
  [[nodiscard]] auto as(Convert convert) const {
    std::vector<decltype(convert(Json()))> values;
    values.reserve(items.size());
    for (const Json* item : items) values.push_back(convert(*item));
    return values;
  }
};

class Writer {
 public:
  Writer() {
    checked(H5Pset_char_encoding(links_, H5T_CSET_UTF8));
    checked(H5Pset_layout(compact_, H5D_COMPACT));
    for (const hid_t list : {hid_t{compact_}, hid_t{contiguous_}, hid_t{groups_}}) {
      checked(H5Pset_obj_track_times(list, false));
    }
  }

  void write_members(hid_t group, const Json& members) const {
    for (const auto& [key, value] : members.get_ref<const Json::object_t&>()) {
      if (value.is_object()) {
        write_members(Handle(H5Gcreate2(group, key.c_str(), links_, groups_, H5P_DEFAULT)), value);
      } else if (is_stored(value)) {
        write_array(group, key, Array(value));
      }
    }
  }

 private:
  void write_array(hid_t group, const std::string& key, const Array& array) const {
    if (array.items.front()->is_string()) {
      const auto texts =
          array.as([](const Json& x) { return x.get_ref<const std::string&>().c_str(); });
      return write(group, key, array, text_, static_cast<const void*>(texts.data()));
    }
    if (array.items.front()->is_number_float()) {
      const auto reals = array.as([](const Json& x) { return x.get<double>(); });
      return write(group, key, array, H5T_NATIVE_DOUBLE, reals.data());
    }
    const auto integers = array.as([](const Json& x) {
      return x.is_boolean() ? std::int64_t{x.get<bool>()} : x.get<std::int64_t>();
    });
    const bool is_huge = std::ranges::any_of(array.items, [](const Json* x) {
      return x->is_number_unsigned() && x->get<std::uint64_t>() > INT64_MAX;
    });
    write(group, key, array, is_huge ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64, integers.data());
  }

  void write(hid_t group, const std::string& key, const Array& array, hid_t type,
             const void* data) const {
    const Handle space(
        H5Screate_simple(static_cast<int>(array.shape.size()), array.shape.data(), nullptr));
    if (key.front() == '@') {
      const Handle attribute(H5Acreate2(group, &key[1], type, space, H5P_DEFAULT, H5P_DEFAULT));
      checked(H5Awrite(attribute, type, data));
      return;
    }
    const hid_t layout = array.items.size() <= kMostCompactItems ? compact_ : contiguous_;
    const Handle dataset(H5Dcreate2(group, key.c_str(), type, space, links_, layout, H5P_DEFAULT));
    checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, transfer_, data));
  }

  Handle text_{new_text_type()};
  Handle links_{H5Pcreate(H5P_LINK_CREATE)};
  Handle groups_{H5Pcreate(H5P_GROUP_CREATE)};
  Handle compact_{H5Pcreate(H5P_DATASET_CREATE)};
  Handle contiguous_{H5Pcreate(H5P_DATASET_CREATE)};
  Transfer transfer_;
};

/// Has HDF5 build its file in `image`, and leave it there once closed. H5Fget_file_image would be
/// simpler, but in HDF5 1.10 it gives a superblock with a wrong checksum.
void build_in(std::string& image, hid_t access) {
  H5FD_file_image_callbacks_t callbacks{};
  callbacks.image_realloc = [](void*, std::size_t size, H5FD_file_image_op_t,
                               void* bytes) -> void* {
    try {
      static_cast<std::string*>(bytes)->resize(size);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
    return static_cast<std::string*>(bytes)->data();
  };
  callbacks.image_free = [](void*, H5FD_file_image_op_t, void*) { return 0; };
  callbacks.udata_copy = [](void* bytes) { return bytes; };
  callbacks.udata_free = [](void*) { return 0; };
  callbacks.udata = &image;
  checked(H5Pset_file_image_callbacks(access, &callbacks));
}

}  // namespace
}  // namespace hdf5

std::string to_hdf5_image(const Json& document) {
  using namespace hdf5;
  std::string image;
  {
    const Handle access(new_memory_access());
    build_in(image, access);
    // The format of HDF5 1.8 has checksums on its metadata, and every reader knows it.
    checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
    const Handle file(H5Fcreate(kNoPath, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    Writer().write_members(file, document);
    checked(H5Fflush(file, H5F_SCOPE_GLOBAL));
  }
  return image;
}

}  // namespace croupier
