#include <numeric>

#include "image/fake_image.h"
#include "image/open_image.h"
#include "rocecheck/error.h"
#include "support/paths.h"
#include "support/program.h"

namespace rocecheck::test::image_archive_test {
namespace {

using testing::ThrowsMessage;

struct Member {
  std::string path;
  std::string text;  ///< A file's content, or a link's target.
  char type = 'f';   ///< `f`, `d`, `l`, or `h` for a hard link.
};

std::string tar_record(const std::string& path, char type, const std::string& target, const std::string& content) {
  std::string header(512, '\0');
  const auto put = [&](std::size_t at, const std::string& text) { header.replace(at, text.size(), text); };
  put(0, path.substr(0, 100));
  put(124, fmt::format("{:011o}", content.size()));
  put(148, std::string(8, ' ') + type + target);
  put(257, "ustar  ");
  put(148, fmt::format("{:06o}", std::accumulate(header.begin(), header.end(), 0)));
  return header + content + std::string((512 - (content.size() % 512)) % 512, '\0');
}

/// For archives that tar itself would not make.
std::string tar_of(const std::vector<Member>& members) {
  const std::map<char, char> flags{{'f', '0'}, {'h', '1'}, {'l', '2'}, {'d', '5'}};
  std::string bytes;
  for (const auto& [path, text, type] : members) {
    bytes += path.size() > 100 ? tar_record("long", 'L', "", path) : "";
    bytes += tar_record(path, flags.at(type), type == 'f' ? "" : text, type == 'f' ? text : "");
  }
  return bytes + std::string(1024, '\0');
}

const std::string binary("\0ELF", 4);

class Archives : public testing::Test {
 protected:
  Outcome shell(const std::string& command) const {
    return run_shell(
        fmt::format("cd {} && rocecheck() {{ {} \"$@\"; }} && {}", folder.path(), shell_word(program_path()), command));
  }

  void make(const std::string& command) const {
    const Outcome outcome = shell(command);
    ASSERT_EQ(outcome.code, 0) << outcome.err;
  }

  std::unique_ptr<Files> open(const std::vector<Member>& members, const ArchiveLimits& limits = {}) const {
    return open_image(folder.write("image.tar", tar_of(members)), std::nullopt, limits).files;
  }

  /// An OCI layout in `oci`, whose digests are made up.
  std::string layout(const std::vector<std::string>& layers) const {
    std::vector<std::string> descriptors;
    for (const std::string& layer : layers) {
      const std::string digest = fmt::format("{:064}", descriptors.size() + 1);
      folder.write("oci/blobs/sha256/" + digest, layer);
      descriptors.push_back(fmt::format(R"({{"digest": "sha256:{}", "size": {}}})", digest, layer.size()));
    }
    folder.write("oci/blobs/sha256/" + std::string(64, 'a'), "{\"layers\": [" + join(descriptors) + "]}");
    folder.write("oci/index.json", R"({"manifests": [{"digest": "sha256:)" + std::string(64, 'a') + "\"}]}");
    return folder.path("oci");
  }

  void save(const FakeImage& image) const { image.files.save(folder.path("root")); }

  TempDir folder;
};

auto is_refused(const std::string& part) { return ThrowsMessage<InputError>(HasSubstr(part)); }

TEST_F(Archives, EveryFormGivesTheSameFindings) {
  FakeImage image = FakeImage::el9();
  image.drop_module(el9_kernel, "bnxt_re");
  save(image);
  make(
      "tar -C root -cf a.tar . && gzip -k a.tar && xz -0 -k a.tar && zstd -q a.tar && tar -cf wrapped.tar root && "
      "umoci init --layout oci && umoci new --image oci:v1 && umoci raw add-layer --image oci:v1 a.tar && "
      "tar -C oci -cf oci.tar . && "
      "skopeo --insecure-policy --tmpdir . copy -q oci:oci:v1 docker-archive:docker.tar:golden:v1 && gzip -k "
      "docker.tar");
  const auto findings = [&](const std::string& before, const std::string& path) {
    return shell(fmt::format("{} rocecheck image {} --profile broadcom --no-container --format json | jq .findings",
                             before, path))
        .out;
  };
  const std::string expected = findings("", "root");
  EXPECT_THAT(expected, HasSubstr("has no bnxt_re"));
  for (const std::string path :
       {"a.tar", "a.tar.gz", "a.tar.xz", "a.tar.zst", "wrapped.tar", "oci.tar", "docker.tar", "docker.tar.gz"}) {
    EXPECT_EQ(findings("", path), expected) << path;
    EXPECT_EQ(findings("cat " + path + " |", "-"), expected) << path;
  }
  EXPECT_EQ(findings("", "oci"), expected);
  EXPECT_EQ(shell("rocecheck image a.tar --profile broadcom --format json | rocecheck check --from - --format json | "
                  "jq .findings")
                .out,
            expected);

  EXPECT_EQ(shell("rocecheck image a.tar --profile broadcom").code, 1);
  EXPECT_EQ(shell("rocecheck image a.tar --profile broadcom --container").code, 0);
  EXPECT_EQ(shell("rocecheck image oci --profile broadcom").code, 0);
  EXPECT_EQ(shell("rocecheck image docker.tar --profile broadcom").code, 0);
  EXPECT_EQ(shell(fmt::format("rocecheck image oci --profile broadcom --kernel {}", el9_kernel)).code, 1);
  EXPECT_EQ(shell(fmt::format("rocecheck image oci --profile broadcom --kernel {}", el9_old_kernel)).code, 0);
  EXPECT_THAT(shell("rocecheck image a.tar --profile broadcom --kernel 4.18").err, HasSubstr(el9_old_kernel));
}

TEST_F(Archives, TheRootMayBeInsideSeveralFolders) {
  EXPECT_EQ(open({{"build/out/rootfs/etc/hostname", "golden"}})->read("/etc/hostname").or_assume(""), "golden");
  EXPECT_THAT([&] { open({{"build/a/etc/hostname", "a"}, {"build/b/etc/hostname", "b"}}); },
              is_refused("no etc or usr"));
}

TEST_F(Archives, WhiteoutsTakeFromEarlierLayersAlone) {
  const std::string path = layout({tar_of({{"etc/gone", "1"},
                                           {"etc/kept", "1"},
                                           {"etc/tree/leaf", "1"},
                                           {"etc/opaque/old", "1"},
                                           {"etc/was-folder/leaf", "1"},
                                           {"usr/lib/a", "1"},
                                           {"lib", "usr/lib", 'l'}}),
                                   tar_of({{"etc/.wh.gone"},
                                           {"etc/.wh.tree"},
                                           {"etc/opaque/new", "2"},
                                           {"etc/opaque/.wh..wh..opq"},
                                           {"etc/was-folder", "2"},
                                           {"etc/hard", "etc/kept", 'h'},
                                           {"lib/b", "2"}}),
                                   tar_of({{"etc/kept", "3"}, {"etc/.wh.kept"}})});
  make("tar -C oci -czf oci.tgz .");
  for (const std::string& each : {path, folder.path("oci.tgz")}) {
    const auto files = open_image(each).files;
    EXPECT_THAT(files->list("/etc").or_assume({}), ElementsAre("hard", "kept", "opaque", "was-folder"));
    EXPECT_THAT(files->list("/etc/opaque").or_assume({}), ElementsAre("new"));
    EXPECT_THAT(files->list("/usr/lib").or_assume({}), ElementsAre("a", "b"));
    EXPECT_EQ(*files->read("/etc/was-folder") + *files->read("/etc/hard") + *files->read("/etc/kept"), "213");
  }
}

TEST_F(Archives, AnyFileCanBeReadOnASecondPass) {
  const std::vector<Member> members{{"etc", "", 'd'}, {"usr/bin/a", binary + "a"}, {"usr/bin/b", binary + "b"}};
  const std::string path = layout({tar_of({{"usr/first", binary}}), tar_of(members)});
  make("tar -C oci -czf oci.tgz .");
  for (const std::string& each : {path, folder.path("oci.tgz"), folder.write("plain.tar", tar_of(members))}) {
    const auto files = open_image(each).files;
    EXPECT_EQ(*files->read_bytes("/usr/bin/b") + *files->read_bytes("/usr/bin/a"), binary + "b" + binary + "a");
  }
  const auto files = open(members, {.rereadings = 1});
  EXPECT_TRUE(files->read_bytes("/usr/bin/a"));
  EXPECT_THAT(files->read_bytes("/usr/bin/b").why().reason, HasSubstr("as many times as is allowed"));
  EXPECT_THAT(open(members, {.temporary_bytes = 4})->read_bytes("/usr/bin/a").why().reason, HasSubstr("limit"));
}

TEST_F(Archives, AnEmptyFileIsKnownWithoutASecondReading) {
  const auto files =
      open({{"etc", "", 'd'}, {"usr/bin/empty", ""}, {"usr/bin/a", binary}, {"usr/bin/b", binary}}, {.rereadings = 1});
  EXPECT_FALSE(files->has_content("/usr/bin/empty"));
  EXPECT_TRUE(files->has_content("/usr/bin/a"));
  EXPECT_FALSE(files->is_empty("/usr/bin/absent"));
  EXPECT_TRUE(files->read_bytes("/usr/bin/b")) << "the one second reading was spent";
}

TEST_F(Archives, WhatWentByInAPipeIsUnknown) {
  FakeImage image = FakeImage::debian();
  image.files.write("/usr/share/site/off.conf", "blacklist mlx5_ib\n");
  image.files.symlink("/etc/modprobe.d/off.conf", "/usr/share/site/off.conf");
  save(image);
  make("tar -C root -cf a.tar .");
  EXPECT_EQ(shell("rocecheck image - --profile connectx <a.tar").code, 1);
  const Outcome piped = shell("cat a.tar | rocecheck image - --profile connectx");
  EXPECT_EQ(piped.code, 3);
  EXPECT_THAT(piped.out, HasSubstr("pipe"));
}

TEST_F(Archives, LinksStayInsideTheImage) {
  const std::string secret = folder.write("outside", "host");
  const auto files =
      open({{"etc/absolute", secret, 'l'}, {"etc/climbing", "../../../../.." + secret, 'l'}, {"/etc/rooted", "1"}});
  EXPECT_TRUE(files->read("/etc/absolute").missing(Gap::absent));
  EXPECT_TRUE(files->read("/etc/climbing").missing(Gap::absent));
  EXPECT_TRUE(files->read("/etc/rooted").is("1"));
  EXPECT_THAT([&] { open({{"etc/a", secret, 'h'}}); }, is_refused("which is no file of the image"));
  const std::string path = layout({tar_of({{"etc/a", "1"}})});
  make("cd oci/blobs/sha256 && mv 0* ../../../layer && ln -s \"$PWD/../../../layer\" $(printf %064d 1)");
  EXPECT_THAT([&] { open_image(path); }, is_refused("No such file"));
}

TEST_F(Archives, PathsWithDotDotAreRefused) {
  for (const Member& member : {Member{"../etc/a"}, Member{"etc/../../a"}, Member{"etc/b", "../outside", 'h'}}) {
    EXPECT_THAT(([&] { open({{"etc/a", "1"}, member}); }), is_refused("\"..\""));
    EXPECT_THAT(([&] { open_image(layout({tar_of({{"etc/a", "1"}, member})})); }), is_refused("\"..\""));
  }
}

TEST_F(Archives, ALoopOfLinksNeverPasses) {
  EXPECT_THAT(([&] { open({{"etc/a", "b", 'l'}, {"etc/b", "a", 'l'}, {"etc/a/file", "1"}}); }),
              is_refused("leads to none"));
  for (const std::string path : {"/etc/modprobe.d", "/boot", "/usr/lib/modules", "/var/lib/dpkg/status", "/etc/netplan",
                                 "/etc/libibverbs.d", "/etc/security", "/etc/os-release", "/etc"}) {
    FakeImage image = FakeImage::debian();
    image.files.remove(path);
    image.files.symlink(path, path);
    make("rm -rf root");
    save(image);
    make("tar -C root -cf a.tar .");
    for (const std::string form : {"root", "a.tar"}) {
      const Outcome outcome = shell("rocecheck image " + form + " --profile connectx");
      EXPECT_THAT(outcome.code, testing::AnyOf(1, 3)) << path;
      EXPECT_THAT(outcome.out, HasSubstr("image.readable")) << path;
    }
  }
}

TEST_F(Archives, CutAtAnyPointItIsRefused) {
  const std::string whole = tar_of({{"etc/a", std::string(600, 'a')}, {"etc/b", "b"}, {"usr/c", binary}});
  const std::size_t closing_block_ends = whole.size() - 512;
  for (std::size_t length = 0; length < closing_block_ends; length += 128) {
    EXPECT_THROW(open_image(folder.write("cut.tar", whole.substr(0, length))), InputError) << length;
  }
  folder.write("a.tar", whole);
  for (const std::string tool : {"gzip", "xz", "zstd"}) {
    const std::string packed = shell(tool + " -c a.tar").out;
    EXPECT_NO_THROW(open_image(folder.write("cut", packed)));
    for (std::size_t length = 1; length < packed.size(); ++length) {
      EXPECT_THROW(open_image(folder.write("cut", packed.substr(0, length))), InputError) << tool << " " << length;
    }
  }
  EXPECT_THAT([&] { open_image(folder.write("two.tar", whole + whole)); }, is_refused("more after its closing block"));
}

TEST_F(Archives, ALayerThatIsCutShortOrMissingIsRefused) {
  const std::string layer = tar_of({{"etc/a", "a"}, {"etc/b", "b"}});
  const std::string path = layout({layer});
  const std::string blob = fmt::format("oci/blobs/sha256/{:064}", 1);
  folder.write(blob, layer.substr(0, 1024));
  EXPECT_THAT([&] { open_image(path); }, is_refused("cut short"));
  make("rm " + blob + " && tar -C oci -cf oci.tar .");
  EXPECT_THAT([&] { open_image(folder.path("oci.tar")); }, is_refused("this layer is missing"));
  const std::string docker =
      tar_of({{"manifest.json", R"([{"Layers": ["1/layer.tar"]}])"}, {"1/layer.tar", layer.substr(0, 1024)}});
  EXPECT_THAT([&] { open_image(folder.write("docker.tar", docker)); }, is_refused("cut short"));
  folder.write("oci/index.json", R"({"manifests": [{"size": 1}]})");
  EXPECT_THAT([&] { open_image(path); }, is_refused("not an image's manifest"));
}

TEST_F(Archives, EachLimitIsEnforced) {
  const std::vector<Member> members{{"etc/a", std::string(5000, 'a')}, {"etc/b"}, {"etc/c"}, {"etc/d"}};
  EXPECT_NO_THROW(open(members, {.entries = 5, .name_bytes = 100, .unpacked_bytes = 10000}));
  EXPECT_THAT([&] { open(members, {.entries = 3}); }, is_refused("more entries than the limit of 3"));
  EXPECT_THAT([&] { open(members, {.name_bytes = 20}); }, is_refused("paths add up"));
  EXPECT_THAT([&] { open(members, {.unpacked_bytes = 4096}); }, is_refused("unpacks to more than the limit of 4 KiB"));
  EXPECT_THAT([&] { open({{"etc/" + std::string(5000, 'a')}}); }, is_refused("a path longer than"));
  const std::string path = layout({tar_of(members), tar_of(members)});
  EXPECT_THAT(([&] { open_image(path, std::nullopt, {.entries = 7}); }), is_refused("more entries"));
}

TEST_F(Archives, AHugeFileIsRefusedAtItsHeaderUnlessItIsHoles) {
  save(FakeImage::debian());
  make("truncate -s 200G root/var/lastlog");
  const Outcome huge = shell("tar -C root -cf - ./var/lastlog | rocecheck image - --profile connectx");
  EXPECT_EQ(huge.code, 2);
  EXPECT_THAT(huge.err, HasSubstr("limit of 128 GiB"));
  EXPECT_EQ(shell("tar -C root --sparse -cf - . | rocecheck image - --profile connectx").code, 0);
}

TEST_F(Archives, SeveralImagesNeedARef) {
  folder.write("a.tar", tar_of({{"etc/which", "a"}}));
  folder.write("b.tar", tar_of({{"etc/which", "b"}}));
  make(
      "umoci init --layout oci && for tag in a b; do umoci new --image oci:$tag && umoci raw add-layer --image "
      "oci:$tag $tag.tar; done");
  EXPECT_THAT([&] { open_image(folder.path("oci")); },
              is_refused("choose one with --ref: a or linux/amd64; b or linux/amd64"));
  EXPECT_THAT([&] { open_image(folder.path("oci"), "c"); }, is_refused("no such image"));
  EXPECT_TRUE(open_image(folder.path("oci"), "b").files->read("/etc/which").is("b"));
}

/// A synthetic SIF file: the header, one descriptor of a root partition, and the file system.
std::string sif_of(const std::string& squashfs) {
  std::string bytes(4096, '\0');
  const auto put = [&](std::size_t at, std::uint64_t value, std::size_t length) {
    for (std::size_t index = 0; index < length; ++index) {
      bytes.at(at + index) = static_cast<char>(value >> (8 * index));
    }
  };
  bytes.replace(32, 9, "SIF_MAGIC");
  put(88, 1, 8);
  put(96, 128, 8);
  put(128, 0x100004004, 5);
  put(128 + 17, bytes.size(), 8);
  put(128 + 25, squashfs.size(), 8);
  put(128 + 201, 0x200000001, 8);
  return bytes + squashfs;
}

TEST_F(Archives, SquashfsSifAndCpioReadLikeTheTreeThatTheyHold) {
  const std::string large = std::string(300'000, 'x') + "end";
  folder.write("root/etc/large", large);
  make(
      "cd root && touch etc/empty && ln -s /etc/large link && ln etc/large etc/twin && "
      "find . | cpio --quiet -o -H newc | gzip >../a.cpio && mksquashfs . ../a.sqsh -quiet -no-progress -comp zstd");
  const std::string squashfs = read_file(folder.path("a.sqsh"));
  folder.write("a.sif", sif_of(squashfs));
  for (const auto& [name, form] : std::map<std::string, ImageForm>{
           {"a.cpio", ImageForm::cpio}, {"a.sqsh", ImageForm::squashfs}, {"a.sif", ImageForm::sif}}) {
    const OpenImage image = open_image(folder.path(name));
    EXPECT_EQ(image.form, form);
    EXPECT_TRUE(image.files->read("/link").is(large) && image.files->read("/etc/twin").is(large)) << name;
    EXPECT_TRUE(image.files->is_empty("/etc/empty") && image.files->kind("/etc/none").missing(Gap::absent)) << name;
    EXPECT_THAT(*image.files->list("/etc"), ElementsAre("empty", "large", "twin"));
    EXPECT_THAT(shell("head -c 200 " + name + " | rocecheck image - --profile connectx").err, HasSubstr("cut short"));
  }
}

TEST_F(Archives, EachPlatformOfADockerArchiveHasItsOwnEnvironment) {
  const std::string layer = tar_of({{"etc/a"}});
  const auto blob = [&](char digit, const std::string& text) {
    folder.write("saved/blobs/sha256/" + std::string(64, digit), text);
    return fmt::format(R"({{"digest": "sha256:{}", "size": {}}})", std::string(64, digit), text.size());
  };
  const auto platform = [&](char digit, const std::string& name) {
    const std::string config =
        blob(digit, fmt::format(R"({{"os": "linux", "architecture": "{0}", "config": {{"Env": ["A={0}"]}}}})", name));
    return blob(static_cast<char>(digit + 1),
                fmt::format(R"({{"config": {}, "layers": [{}]}})", config, blob('0', layer)));
  };
  folder.write("saved/index.json",
               fmt::format(R"({{"manifests": [{}, {}]}})", platform('1', "amd64"), platform('3', "arm64")));
  folder.write("saved/manifest.json", fmt::format(R"([{{"Layers": ["blobs/sha256/{}"]}}])", std::string(64, '0')));
  EXPECT_THAT([&] { open_image(folder.path("saved")); }, ThrowsMessage<InputError>(HasSubstr("linux/arm64")));
  EXPECT_THAT(open_image(folder.path("saved"), "linux/arm64").environment, ElementsAre("A=arm64"));
}

TEST_F(Archives, OtherInputIsNamedForWhatItIs) {
  const std::string blank(4096, '\0');
  const std::map<std::string, std::string> inputs{{"QFI\xfb" + blank, "virt-tar-out -a input / - | rocecheck image -"},
                                                  {blank.substr(0, 510) + "\x55\xaa" + blank, "a raw disk image"},
                                                  {blank.substr(0, 1080) + "\x53\xef" + blank, "an ext4 file system"},
                                                  {"hsqs" + blank, "cut short or damaged"},
                                                  {"hello\n", "not a tar archive"},
                                                  {"", "it is empty"},
                                                  {tar_of({{"notes.txt"}, {"more.txt"}}), "has no etc or usr"}};
  for (const auto& [bytes, message] : inputs) {
    folder.write("input", bytes);
    const Outcome outcome = shell("rocecheck image input --profile connectx");
    EXPECT_EQ(outcome.code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(Archives, TheImageNeitherSetsThePolicyNorIsOverwritten) {
  FakeImage image = FakeImage::debian();
  image.drop_module(debian_kernel, "mlx5_ib");
  image.files.write(
      "/etc/rocecheck/policy.json",
      R"({"schema": "rocecheck.policy/1", "waivers": [{"id": "image.*", "reason": "r", "expires": "2999-01-01"}]})");
  save(image);
  EXPECT_EQ(shell("rocecheck image root --profile connectx").code, 1);
  make("tar -C root -cf a.tar .");
  EXPECT_THAT(shell("rocecheck image a.tar --profile connectx --output a.tar").err, HasSubstr("is an input"));
}

}  // namespace
}  // namespace rocecheck::test::image_archive_test
