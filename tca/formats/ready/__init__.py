"""The reaction-diffusion files of Ready, the Golly Gang's program. Each becomes a formula in tca's notation.

A .vti file is VTK's XML for an image, with one more element, <RD>:

    <VTKFile type="ImageData">
      <RD>
        <description>...</description>
        <rule name="Gray-Scott" type="formula" wrap="1">
          <param name="D_a">0.082</param>
          <formula number_of_chemicals="2">delta_a = D_a*laplacian_a - a*b*b; ...</formula>
        </rule>
        <initial_pattern_generator apply_when_loading="true"><overlay>...</overlay></initial_pattern_generator>
        <render_settings>...</render_settings>
      </RD>
      <ImageData WholeExtent="0 255 0 255 0 0">...the stored cells...</ImageData>
    </VTKFile>

`reader.py` puts a recipe together from these parts. `vtk.py` parses the XML and the cells, `opencl.py` translates the
formula, `overlays.py` the initial pattern, and `look.py` the render settings. Ready calls a channel a chemical, and
names them a, b, c and so on.
"""
