//! The commands of one submission, with the memory that carries bytes between them and the host.
//!
//! A few batches take turns, so that the host records one while the device runs another. The small
//! values that dispatches take, its *parameters*, reach the device in one copy as a batch starts.

use std::slice;

use ash::vk;

use crate::Result;
use crate::memory::{ALIGNMENT, Block, Heap, Mapped};

const BATCHES: usize = 3;
/// The device starts on a batch only when it is full, so a longer one would keep it waiting.
const MAX_DISPATCHES: u32 = 32;
/// The most descriptors of each type in a batch, and the most sets.
pub const MAX_DESCRIPTORS: u32 = 1024;
/// The staging memory has the parameters first, and then what is written or read.
pub const PARAMETER_BYTES: u64 = MAX_DESCRIPTORS as u64 * ALIGNMENT;
pub const TRANSFER_BYTES: u64 = 8 << 20;

/// How much of a batch some commands take.
#[derive(Clone, Copy, Default)]
pub struct Load {
    pub dispatches: u32,
    /// Descriptors and their sets.
    pub descriptors: u32,
    pub parameter_bytes: u64,
    pub transfer_bytes: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Idle,
    Recording,
    Submitted,
}

pub struct Batch {
    pub commands: vk::CommandBuffer,
    pub descriptors: vk::DescriptorPool,
    pub used: Load,
    /// Copies the parameters, and is recorded last.
    prologue: vk::CommandBuffer,
    pool: vk::CommandPool,
    fence: vk::Fence,
    staging: Mapped,
    parameters: Block,
    state: State,
}

pub struct Batches {
    queue: vk::Queue,
    family: u32,
    all: Vec<Batch>,
    current: usize,
}

impl Batches {
    pub fn new(queue: vk::Queue, family: u32) -> Self {
        Self { queue, family, all: Vec::new(), current: 0 }
    }

    /// A batch that is being recorded and has room for `load`, which an empty one must have.
    pub fn with_room(
        &mut self,
        device: &ash::Device,
        heap: &mut Heap,
        load: Load,
    ) -> Result<&mut Batch> {
        if self
            .all
            .get(self.current)
            .is_some_and(|it| it.state == State::Recording && !it.has_room(load))
        {
            self.submit(device)?;
        }
        if self.current == self.all.len() {
            self.all.push(Batch::new(device, heap, self.family)?);
        }
        let batch = &mut self.all[self.current];
        if batch.state != State::Recording {
            batch.begin(device)?;
        }
        Ok(batch)
    }

    /// Submits the batch that is being recorded, if one is.
    fn submit(&mut self, device: &ash::Device) -> Result {
        if let Some(batch) =
            self.all.get_mut(self.current).filter(|it| it.state == State::Recording)
        {
            batch.submit(device, self.queue)?;
            self.current = (self.current + 1) % BATCHES;
        }
        Ok(())
    }

    /// Runs all that has been recorded, and returns the batch that had the last of it.
    pub fn finish(&mut self, device: &ash::Device) -> Result<Option<&Batch>> {
        let last = self.current;
        self.submit(device)?;
        self.all.iter_mut().try_for_each(|batch| batch.wait(device))?;
        // With the device idle, there is no need to make another.
        self.current = 0;
        Ok(self.all.get(last))
    }

    /// # Safety
    ///
    /// Nothing may use the batches, now or later.
    pub unsafe fn destroy(&self, device: &ash::Device) {
        for batch in &self.all {
            // SAFETY: the caller's promise.
            unsafe { batch.destroy(device) };
        }
    }
}

impl Batch {
    fn new(device: &ash::Device, heap: &mut Heap, family: u32) -> Result<Self> {
        let mut batch = Self {
            staging: heap.new_mapped(device, PARAMETER_BYTES + TRANSFER_BYTES)?,
            parameters: heap.new_block(device, PARAMETER_BYTES)?,
            commands: Default::default(),
            descriptors: Default::default(),
            used: Load::default(),
            prologue: Default::default(),
            pool: Default::default(),
            fence: Default::default(),
            state: State::Idle,
        };
        // SAFETY: the batch has not been used.
        batch.make_objects(device, family).inspect_err(|_| unsafe { batch.destroy(device) })?;
        Ok(batch)
    }

    fn make_objects(&mut self, device: &ash::Device, family: u32) -> Result {
        let sizes = [vk::DescriptorType::STORAGE_BUFFER, vk::DescriptorType::UNIFORM_BUFFER]
            .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: MAX_DESCRIPTORS });
        // SAFETY: each create info outlives its call, and the family is that of the device's queue.
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default()
                .max_sets(MAX_DESCRIPTORS)
                .pool_sizes(&sizes);
            self.descriptors = device.create_descriptor_pool(&info, None)?;
            self.fence = device.create_fence(&Default::default(), None)?;
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            self.pool = device.create_command_pool(&info, None)?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(self.pool)
                .command_buffer_count(2);
            let lists = device.allocate_command_buffers(&info)?;
            (self.prologue, self.commands) = (lists[0], lists[1]);
        }
        Ok(())
    }

    fn has_room(&self, more: Load) -> bool {
        let used = self.used;
        used.dispatches + more.dispatches <= MAX_DISPATCHES
            && used.descriptors + more.descriptors <= MAX_DESCRIPTORS
            && used.parameter_bytes + more.parameter_bytes <= PARAMETER_BYTES
            && used.transfer_bytes + more.transfer_bytes <= TRANSFER_BYTES
    }

    fn wait(&mut self, device: &ash::Device) -> Result {
        if self.state == State::Submitted {
            // SAFETY: the fence has been submitted, so it will be signalled, and then nothing uses it.
            unsafe {
                device.wait_for_fences(&[self.fence], true, u64::MAX)?;
                device.reset_fences(&[self.fence])?;
            }
            self.state = State::Idle;
        }
        Ok(())
    }

    fn begin(&mut self, device: &ash::Device) -> Result {
        self.wait(device)?;
        // SAFETY: the device has finished with the batch.
        unsafe {
            device.reset_command_pool(self.pool, Default::default())?;
            device.reset_descriptor_pool(self.descriptors, Default::default())?;
            device.begin_command_buffer(self.commands, &once())?;
        }
        (self.used, self.state) = (Load::default(), State::Recording);
        Ok(())
    }

    fn submit(&mut self, device: &ash::Device, queue: vk::Queue) -> Result {
        let size = self.used.parameter_bytes;
        let parameters = vk::BufferCopy { src_offset: 0, dst_offset: self.parameters.offset, size };
        self.state = State::Idle;
        // SAFETY: the commands are being recorded, and the prologue has been reset with them. Only
        // this batch uses its parameters, and only its owner the queue.
        unsafe {
            barrier(
                device,
                self.commands,
                vk::PipelineStageFlags::HOST,
                vk::AccessFlags::HOST_READ,
            );
            device.end_command_buffer(self.commands)?;
            device.begin_command_buffer(self.prologue, &once())?;
            if size > 0 {
                device.cmd_copy_buffer(
                    self.prologue,
                    self.staging.chunk,
                    self.parameters.chunk,
                    &[parameters],
                );
            }
            order(device, self.prologue);
            device.end_command_buffer(self.prologue)?;
            let lists = [self.prologue, self.commands];
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&lists)],
                self.fence,
            )?;
        }
        self.state = State::Submitted;
        Ok(())
    }

    /// Adds a parameter, and returns where the device will have it.
    pub fn add_parameter(&mut self, bytes: &[u8]) -> Block {
        let start = self.used.parameter_bytes;
        self.used.parameter_bytes += (bytes.len() as u64).next_multiple_of(ALIGNMENT);
        self.staged_mut()[..PARAMETER_BYTES as usize][start as usize..][..bytes.len()]
            .copy_from_slice(bytes);
        Block { offset: self.parameters.offset + start, ..self.parameters }
    }

    /// Takes staging memory for a copy to or from the device.
    pub fn add_transfer(&mut self, size: usize) -> (Block, &mut [u8]) {
        let offset = PARAMETER_BYTES + self.used.transfer_bytes;
        self.used.transfer_bytes += (size as u64).next_multiple_of(ALIGNMENT);
        (
            Block { chunk: self.staging.chunk, offset },
            &mut self.staged_mut()[offset as usize..][..size],
        )
    }

    /// The staging memory of a batch that has run.
    pub fn staged(&self) -> &[u8] {
        assert!(self.state == State::Idle, "the device may be using the batch");
        // SAFETY: this many bytes are mapped, and the device does not write them now.
        unsafe {
            slice::from_raw_parts(
                self.staging.start.as_ptr(),
                (PARAMETER_BYTES + TRANSFER_BYTES) as usize,
            )
        }
    }

    fn staged_mut(&mut self) -> &mut [u8] {
        assert!(self.state == State::Recording, "the device may be using the batch");
        // SAFETY: this many bytes are mapped, and the device does not use them now.
        unsafe {
            slice::from_raw_parts_mut(
                self.staging.start.as_ptr(),
                (PARAMETER_BYTES + TRANSFER_BYTES) as usize,
            )
        }
    }

    unsafe fn destroy(&self, device: &ash::Device) {
        // SAFETY: each handle is null or the batch's own, and the caller says that none is in use.
        unsafe {
            device.destroy_command_pool(self.pool, None);
            device.destroy_fence(self.fence, None);
            device.destroy_descriptor_pool(self.descriptors, None);
        }
    }
}

/// Makes the commands that follow wait for all earlier ones, and see what those wrote.
///
/// # Safety
///
/// `commands` must be recording.
pub unsafe fn order(device: &ash::Device, commands: vk::CommandBuffer) {
    use vk::AccessFlags as Access;
    let access = Access::SHADER_READ
        | Access::SHADER_WRITE
        | Access::UNIFORM_READ
        | Access::TRANSFER_READ
        | Access::TRANSFER_WRITE;
    // SAFETY: the caller's promise.
    unsafe { barrier(device, commands, working_stages(), access) };
}

fn once() -> vk::CommandBufferBeginInfo<'static> {
    vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT)
}

fn working_stages() -> vk::PipelineStageFlags {
    vk::PipelineStageFlags::COMPUTE_SHADER | vk::PipelineStageFlags::TRANSFER
}

unsafe fn barrier(
    device: &ash::Device,
    commands: vk::CommandBuffer,
    stages: vk::PipelineStageFlags,
    access: vk::AccessFlags,
) {
    let writes = vk::AccessFlags::SHADER_WRITE | vk::AccessFlags::TRANSFER_WRITE;
    let memory = [vk::MemoryBarrier::default().src_access_mask(writes).dst_access_mask(access)];
    // SAFETY: the caller says that `commands` is recording, and that `stages` can make `access`.
    unsafe {
        device.cmd_pipeline_barrier(
            commands,
            working_stages(),
            stages,
            Default::default(),
            &memory,
            &[],
            &[],
        )
    };
}
