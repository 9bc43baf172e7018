//! What the system allows this process: the machine's memory, its cgroups, and its address space.

use std::sync::OnceLock;

/// Half of the machine's or the cgroup's memory and a quarter of the address space, at most 4 GiB.
pub(crate) fn default_limit() -> u64 {
    static LIMIT: OnceLock<u64> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        // The peak may pass twice the limit by 64 MiB, and a cgroup kills what passes its own.
        let in_group = os::group_limit().map(|bytes| (bytes.saturating_sub(64 << 20) / 2).max(bytes / 8));
        let in_machine = os::total().map_or(1 << 30, |bytes| bytes / 2);
        let others = [in_group, address_space().map(|bytes| bytes / 4)];
        others.into_iter().flatten().fold(in_machine, u64::min).min(4 << 30).min(largest_limit())
    })
}

/// The lower of `ulimit -v` and `ulimit -d`, if either is set.
pub(crate) fn address_space() -> Option<u64> {
    static SPACE: OnceLock<Option<u64>> = OnceLock::new();
    #[cfg(unix)]
    let read = || {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
    };
    #[cfg(not(unix))]
    let read = || None;
    *SPACE.get_or_init(read)
}

/// The part of the address space that the large stack may take.
pub(crate) fn room_for_stack() -> u64 {
    address_space().map_or(u64::MAX, |bytes| bytes / 4)
}

/// What that leaves, after the program's code and the other threads' stacks.
pub(crate) fn room_for_heap() -> u64 {
    let for_the_rest = |bytes: u64| ((96 << 20) + bytes / 16).min(bytes / 2);
    address_space().map_or(u64::MAX, |bytes| bytes - room_for_stack() - for_the_rest(bytes))
}

/// A limit above this would not be reached before the address space ran out.
pub(crate) fn largest_limit() -> u64 {
    address_space().map_or(u64::MAX, |_| room_for_heap() / 4 * 3)
}

/// glibc reserves 64 MiB of address space for each thread's arena, so a small space gets few of them.
pub(super) fn fit_allocator_to_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(bytes) = address_space() {
        // SAFETY: this only sets a number in the allocator, under its own lock.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, (bytes >> 30).clamp(1, 1024) as i32) };
    }
}

/// Whether the system would grant this much address space.
pub(crate) fn can_map(bytes: usize) -> bool {
    use std::alloc::{GlobalAlloc, Layout, System};
    let Ok(layout) = Layout::array::<u8>(bytes.max(1)) else { return false };
    // SAFETY: the layout is not empty, and the block is freed at once with that layout.
    unsafe {
        let pointer = std::hint::black_box(System.alloc(layout));
        if !pointer.is_null() {
            System.dealloc(pointer, layout);
        }
        !pointer.is_null()
    }
}

/// Has `malloc` give back its free pages, and returns what is resident then. It does not allocate.
pub(super) fn return_free_pages() -> Option<u64> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: it touches only free memory, under the allocator's own locks.
        unsafe { libc::malloc_trim(0) };
        os::resident()
    }
    // The other allocators give pages back by themselves.
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    None
}

/// The process's resident size, or 0 where the system does not tell.
pub(crate) fn resident() -> u64 {
    os::resident().unwrap_or(0)
}

#[cfg(not(target_os = "linux"))]
mod os {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

    pub fn total() -> Option<u64> {
        let mut system = System::new().ok()?;
        system.refresh_memory();
        Some(system.total_memory()).filter(|&bytes| bytes > 0)
    }

    pub fn resident() -> Option<u64> {
        let (pid, mut system) = (sysinfo::get_current_pid().ok()?, System::new().ok()?);
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
        system.process(pid).map(sysinfo::Process::memory)
    }

    pub fn group_limit() -> Option<u64> {
        None
    }
}

#[cfg(target_os = "linux")]
mod os {
    use std::fs::{File, read_to_string};
    use std::io::Read;
    use std::path::Path;

    pub fn total() -> Option<u64> {
        kibibytes("/proc/meminfo", b"MemTotal:")
    }

    pub fn resident() -> Option<u64> {
        kibibytes("/proc/self/status", b"VmRSS:")
    }

    /// Reads a line such as `MemTotal: 123 kB` as bytes, without allocating.
    fn kibibytes(path: &str, label: &[u8]) -> Option<u64> {
        let mut text = [0; 4096];
        let length = File::open(path).ok()?.read(&mut text).ok()?;
        let rest = text[..length].split(|&byte| byte == b'\n').find_map(|line| line.strip_prefix(label))?;
        Some(str::from_utf8(rest).ok()?.split_whitespace().next()?.parse::<u64>().ok()? << 10)
    }

    pub fn group_limit() -> Option<u64> {
        let mounts = std::fs::read("/proc/self/mountinfo").ok()?;
        lowest_limit(&read_to_string("/proc/self/cgroup").ok()?, &String::from_utf8_lossy(&mounts))
    }

    /// The lowest memory limit of the process's cgroups and all their ancestors, of either version.
    fn lowest_limit(groups: &str, mounts: &str) -> Option<u64> {
        let has_memory = |list: &str| list.split(',').any(|name| name == "memory");
        let in_mount = |mount: &str| {
            let (place, kind) = mount.split_once(" - ")?;
            let mut place = place.split(' ').skip(3).map(|path| path.replace("\\040", " "));
            let (root, folder) = (place.next()?, place.next()?);
            let (is_version_2, files) = match kind.split(' ').collect::<Vec<_>>()[..] {
                ["cgroup2", ..] => (true, &["memory.max", "memory.high"][..]),
                ["cgroup", _, options] if has_memory(options) => (false, &["memory.limit_in_bytes"][..]),
                _ => return None,
            };
            let group = groups.lines().find_map(|line| {
                let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
                if is_version_2 { controllers.is_empty() } else { has_memory(controllers) }.then_some(path)
            })?;
            // A container's mount starts at its own group.
            let group = Path::new(group).strip_prefix(root).unwrap_or(Path::new(""));
            let folder = Path::new(&folder);
            let paths = group
                .ancestors()
                .flat_map(|group| files.iter().map(move |file| folder.join(group).join(file)));
            paths.filter_map(|path| read_to_string(path).ok()?.trim().parse().ok()).min()
        };
        mounts.lines().filter_map(in_mount).min()
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn the_lowest_limit_of_all_ancestors_holds() {
            let folder = tempfile::tempdir().unwrap();
            for (path, limit) in [
                ("two/slurm/memory.max", "900"),
                ("two/slurm/job/memory.max", "500"),
                ("two/slurm/job/step/memory.max", "max"),
                ("two/slurm/other/memory.high", "100"),
                ("one/memory.limit_in_bytes", "9223372036854771712"),
                ("one/job/memory.limit_in_bytes", "700"),
                ("one/job/step/memory.limit_in_bytes", "800"),
            ] {
                let path = folder.path().join(path);
                std::fs::create_dir_all(path.parent().unwrap()).unwrap();
                std::fs::write(path, format!("{limit}\n")).unwrap();
            }
            let at = folder.path().display();
            let mounts = format!(
                "1 0 0:1 / / rw - ext4 /dev/sda rw\n2 1 0:2 / {at}/two rw shared:4 - cgroup2 cgroup2 rw\n\
                 3 1 0:3 /docker/a {at}/one rw - cgroup cgroup rw,cpu,memory\n"
            );
            assert_eq!(lowest_limit("0::/slurm/job/step\n", &mounts), Some(500));
            assert_eq!(lowest_limit("0::/slurm/other\n", &mounts), Some(100));
            assert_eq!(
                lowest_limit("5:pids:/x\n4:cpu,memory:/docker/a/job/step\n0::/\n", &mounts),
                Some(700)
            );
            assert_eq!(lowest_limit("0::/\n", &mounts), None);
        }

        #[test]
        fn the_process_fits_in_the_machine() {
            assert!((1 << 20..total().unwrap()).contains(&resident().unwrap()));
        }
    }
}
