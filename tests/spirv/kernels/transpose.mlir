// Each thread copies one column of any view to one row of another.
!any = memref<?x?xi32, strided<[?, ?], offset: ?>>
!line = memref<?xi32, strided<[?], offset: ?>>
gpu.module @m {
  gpu.func @main(%in: !any, %out: !any) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %i = gpu.block_id x
    %turned = memref.transpose %in (i, j) -> (j, i) : !any to !any
    %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %out
      : !any -> memref<i32>, index, index, index, index, index
    %start = affine.apply affine_map<(i)[offset, stride] -> (offset + i * stride)>(%i)[%offset, %strides#0]
    %to = memref.reinterpret_cast %base to offset: [%start], sizes: [%sizes#1], strides: [%strides#1]
      : memref<i32> to !line
    %from = memref.subview %turned[%i, 0] [1, %sizes#1] [1, 1] : !any to !line
    memref.copy %from, %to : !line to !line
    gpu.return
  }
}
