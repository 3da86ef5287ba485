#include <functional>

#include "engine/store/hdf5_handle.hpp"
#include "engine/store/hdf5_image.hpp"

namespace croupier {
namespace hdf5 {
namespace {

constexpr int kDeepestGroup = 16;

using ReadInto = std::function<herr_t(hid_t memory_type, void* data)>;

template <class Value>
Json::array_t read_numbers(std::size_t count, hid_t memory_type, const ReadInto& read) {
  std::vector<Value> values(count);
  checked(read(memory_type, values.data()));
  return {values.begin(), values.end()};
}

Json::array_t read_strings(std::size_t count, hid_t type, const ReadInto& read) {
  require(H5Tis_variable_str(type) > 0, "a text has a fixed length");
  std::vector<char*> texts(count);
  checked(read(Handle(new_text_type(H5Tget_cset(type))), static_cast<void*>(texts.data())));
  Json::array_t items;
  for (char* text : texts) {
    items.emplace_back(text != nullptr ? text : "");
    H5free_memory(text);
  }
  return items;
}

herr_t note_attribute(hid_t /*owner*/, const char* name, const H5A_info_t* /*info*/, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return 0;
}

/// Any link but a hard one could lead into another file.
herr_t note_link(hid_t /*group*/, const char* name, const H5L_info_t* info, void* names) {
  static_cast<std::vector<std::string>*>(names)->emplace_back(name);
  return info->type == H5L_TYPE_HARD ? 0 : -1;
}

class Reader {
 public:
  explicit Reader(std::size_t bytes) : items_left_(bytes) {}

  Json read_attributes(hid_t group) {
    std::vector<std::string> names;
    checked(H5Aiterate2(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, note_attribute, &names));
    Json members = Json::object();
    for (const std::string& name : names) {
      const Handle attribute(H5Aopen(group, name.c_str(), H5P_DEFAULT));
      members["@" + name] =
          read_array(Handle(H5Aget_space(attribute)), Handle(H5Aget_type(attribute)),
                     [&](hid_t type, void* data) { return H5Aread(attribute, type, data); });
    }
    return members;
  }

  Json read_group(hid_t group, int depth) {
    require(depth < kDeepestGroup, "its groups nest too deep");
    spend(1);
    Json result = read_attributes(group);
    std::vector<std::string> names;
    checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, note_link, &names));
    auto& members = result.get_ref<Json::object_t&>();
    members.reserve(members.size() + names.size());  // growing would copy every member
    for (const std::string& name : names) {
      const Handle object(H5Oopen(group, name.c_str(), H5P_DEFAULT));
      const bool is_group = H5Iget_type(object) == H5I_GROUP;
      members.emplace_back(name, is_group ? read_group(object, depth + 1) : read_dataset(object));
    }
    return result;
  }

 private:
  /// A file holds fewer items than bytes, unless its links loop or its data was never written.
  void spend(std::size_t items) {
    require(items <= items_left_, "it claims more data than it holds");
    items_left_ -= items;
  }

  Json read_dataset(hid_t dataset) {
    const Handle creation(H5Dget_create_plist(dataset));
    require(H5Pget_external_count(creation) == 0 && H5Pget_layout(creation) != H5D_VIRTUAL,
            "a dataset lies in another file");
    return read_array(Handle(H5Dget_space(dataset)), Handle(H5Dget_type(dataset)),
                      [&](hid_t type, void* data) {
                        return H5Dread(dataset, type, H5S_ALL, H5S_ALL, transfer_, data);
                      });
  }

  Json read_array(hid_t space, hid_t type, const ReadInto& read) {
    const int rank = checked(H5Sget_simple_extent_ndims(space));
    require(rank <= 2, "an array has over two dimensions");
    const auto count = static_cast<std::size_t>(checked(H5Sget_simple_extent_npoints(space)));
    if (count == 0) return nullptr;
    spend(count);
    Json::array_t items = read_items(count, type, read);
    if (rank == 0) return std::move(items.front());
    if (rank == 1) return items;

    hsize_t shape[2];
    checked(H5Sget_simple_extent_dims(space, shape, nullptr));
    require(shape[1] != 0 && count % shape[1] == 0, "an array has the wrong shape");
    Json::array_t rows(count / shape[1]);
    for (std::size_t i = 0; i < count; ++i) rows[i / shape[1]].push_back(std::move(items[i]));
    return rows;
  }

  static Json::array_t read_items(std::size_t count, hid_t type, const ReadInto& read) {
    const H5T_class_t kind = H5Tget_class(type);
    if (kind == H5T_STRING) return read_strings(count, type, read);
    if (kind == H5T_FLOAT) return read_numbers<double>(count, H5T_NATIVE_DOUBLE, read);
    require(kind == H5T_INTEGER, "it holds something that is neither number nor text");
    if (H5Tget_sign(type) == H5T_SGN_NONE) {
      return read_numbers<std::uint64_t>(count, H5T_NATIVE_UINT64, read);
    }
    return read_numbers<std::int64_t>(count, H5T_NATIVE_INT64, read);
  }

  std::size_t items_left_;
  Transfer transfer_;
};

}  // namespace
}  // namespace hdf5

Json from_hdf5_image(std::string_view image, Extent extent) {
  using namespace hdf5;
  const Handle access(new_memory_access());
  // HDF5 copies the image, and never writes to this one.
  checked(H5Pset_file_image(access, const_cast<char*>(image.data()), image.size()));
  const Handle file(H5Fopen(kNoPath, H5F_ACC_RDONLY, access));
  const Handle root(H5Gopen2(file, "/", H5P_DEFAULT));
  Reader reader(image.size());
  return extent == Extent::kEverything ? reader.read_group(root, 0) : reader.read_attributes(root);
}

}  // namespace croupier
